//! Grey PNG pictures, of up to 16 bits. Clear pixels are no-data.

use std::io::Cursor;

use png::{BitDepth, Decoder, DecodingError, Transformations};

use super::{Grid, cell_count};
use crate::InputError;

/// Deflate cannot pack more bytes than this into one.
const TIGHTEST_PACKING: usize = 1032;

pub(super) fn parse(bytes: &[u8]) -> Result<Grid, InputError> {
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::EXPAND);
    let header = decoder.read_header_info().map_err(damaged)?;
    let counts = [header.width as usize, header.height as usize];
    let count = cell_count([header.width.into(), header.height.into()])?;
    if header.raw_bytes() / TIGHTEST_PACKING > bytes.len() {
        let [columns, rows] = counts;
        let message =
            format!("the PNG is cut short: it is too small for {columns} × {rows} pixels");
        return Err(InputError::new(message).with_remedy("download or export it again"));
    }
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut pixels).map_err(damaged)?;

    let (width, white) = match frame.bit_depth {
        BitDepth::Sixteen => (2, 65_535.0),
        _ => (1, 255.0),
    };
    let channels = frame.color_type.samples();
    let mut values = Vec::with_capacity(count);
    for pixel in pixels.chunks_exact(width * channels) {
        let channel = |index: usize| {
            let bytes = pixel[width * index..][..width].iter();
            bytes.fold(0, |value: u16, &byte| value << 8 | u16::from(byte))
        };
        if channels.is_multiple_of(2) && channel(channels - 1) == 0 {
            values.push(f32::NAN);
        } else if channels < 3 || channel(0) == channel(1) && channel(0) == channel(2) {
            values.push(f32::from(channel(0)));
        } else {
            let (row, column) = (values.len() / counts[0] + 1, values.len() % counts[0] + 1);
            let message = format!("the pixel in row {row}, column {column} is coloured");
            return Err(InputError::new(message).with_remedy(
                "save the picture as grey, from black at the lowest ground to white",
            ));
        }
    }
    Ok(Grid {
        kind: if width == 2 {
            "16-bit PNG"
        } else {
            "8-bit PNG"
        },
        counts,
        values,
        no_data: None,
        to_metres: [1.0, 0.0],
        white: Some(white),
        place: None,
        units: None,
    })
}

fn damaged(error: DecodingError) -> InputError {
    InputError::new(format!("the PNG is cut short or damaged ({error})"))
        .with_remedy("download or export it again")
}
