//! `fields/`: the surface level as a series of VTK images, with the index that ParaView opens.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};

use halocline::Surface;

use super::folder::OutputFolder;
use crate::InputError;

pub(super) const FIELDS: &str = "fields";
pub(super) const INDEX: &str = "fields/surface.pvd";

/// How every file in the folder begins.
pub(super) const FIELD_OPENING: &str = "<?xml version=\"1.0\"?>\n<!-- Made by Halocline -->\n";
const INDEX_START: &str = "<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n";
const INDEX_END: &str = "</Collection>\n</VTKFile>\n";

/// Seven numbers in single precision, in base 64.
pub(super) const BYTES_PER_CELL: f64 = 28.0 * 4.0 / 3.0;

/// Whether a file in the folder has a name that a run gives.
pub(super) fn is_field_name(name: &str) -> bool {
    let number = name
        .strip_prefix("surface_")
        .and_then(|rest| rest.strip_suffix(".vti"));
    name == "surface.pvd" || number.is_some_and(|number| number.parse::<u64>().is_ok())
}

pub(super) struct FieldSeries {
    folder: OutputFolder,
    index: File,
    interval: f64,
    count: u64,
    latest: Option<f64>,
}

impl FieldSeries {
    pub fn start(folder: &OutputFolder, interval: f64) -> Result<Self, InputError> {
        folder.make_fields_folder()?;
        Ok(Self {
            folder: folder.clone(),
            index: folder.create(INDEX, &[FIELD_OPENING, INDEX_START, INDEX_END].concat())?,
            interval,
            count: 0,
            latest: None,
        })
    }

    pub fn is_due(&self, time: f64) -> bool {
        let intervals = |time: f64| (time / self.interval + 1e-9).floor();
        self.latest
            .is_none_or(|latest| intervals(time) > intervals(latest))
    }

    /// Writes a file, unless there is one of this time. The index only ever names whole files.
    pub fn write(&mut self, time: f64, surface: &Surface) -> io::Result<()> {
        if self.latest.replace(time) == Some(time) {
            return Ok(());
        }
        let name = format!("surface_{:06}.vti", self.count);
        self.folder.write_with(&format!("{FIELDS}/{name}"), |out| {
            write_image(out, time, surface)
        })?;
        self.count += 1;
        self.index.seek(SeekFrom::End(-(INDEX_END.len() as i64)))?;
        let entry = format!("<DataSet timestep=\"{time}\" file=\"{name}\"/>\n{INDEX_END}");
        self.index.write_all(entry.as_bytes())
    }
}

/// Values stand at points, the cells' centres, so that ParaView can warp the sheet by its height.
fn write_image(out: &mut dyn Write, time: f64, surface: &Surface) -> io::Result<()> {
    type Value<'a> = &'a dyn Fn([usize; 2]) -> [f64; 3];
    let velocity = |cell| {
        let [x, y] = surface.velocity(cell);
        [x, y, 0.0]
    };
    let arrays: [(&str, usize, Value); 5] = [
        ("height", 1, &|cell| [surface.height(cell); 3]),
        ("depth", 1, &|cell| [surface.depth(cell); 3]),
        ("bed", 1, &|cell| [surface.bed(cell); 3]),
        ("foam", 1, &|cell| [surface.foam(cell); 3]),
        ("velocity", 3, &velocity),
    ];
    let grid = surface.grid();
    let ([columns, rows], [x, y], [dx, dy]) = (grid.counts(), grid.center([0, 0]), grid.cell());
    let extent = format!("0 {} 0 {} 0 0", columns - 1, rows - 1);
    writeln!(
        out,
        "{FIELD_OPENING}<VTKFile type=\"ImageData\" version=\"1.0\" byte_order=\"LittleEndian\" header_type=\"UInt64\">\n\
         <ImageData WholeExtent=\"{extent}\" Origin=\"{x} {y} 0\" Spacing=\"{dx} {dy} {dx}\">\n\
         <FieldData><DataArray type=\"Float64\" Name=\"TimeValue\" NumberOfTuples=\"1\" format=\"ascii\">{time}</DataArray></FieldData>\n\
         <Piece Extent=\"{extent}\">\n<PointData Scalars=\"height\" Vectors=\"velocity\">"
    )?;
    // Base 64 keeps the file well-formed XML, which raw bytes would not.
    for (name, parts, value) in arrays {
        write!(
            out,
            "<DataArray type=\"Float32\" Name=\"{name}\" NumberOfComponents=\"{parts}\" format=\"binary\">"
        )?;
        let mut text = base64::write::EncoderWriter::new(
            &mut *out,
            &base64::engine::general_purpose::STANDARD,
        );
        text.write_all(&(4 * (parts * grid.size()) as u64).to_le_bytes())?;
        let mut bytes = Vec::new();
        for j in 0..rows {
            bytes.clear();
            let numbers = (0..columns).flat_map(|i| value([i, j]).into_iter().take(parts));
            // An infinite depth would spoil ParaView's colour range; NaN is left out of it.
            let single = |number: f64| {
                if number.is_finite() {
                    number as f32
                } else {
                    f32::NAN
                }
            };
            bytes.extend(numbers.flat_map(|number| single(number).to_le_bytes()));
            text.write_all(&bytes)?;
        }
        text.finish()?.write_all(b"</DataArray>\n")?;
    }
    out.write_all(b"</PointData>\n</Piece>\n</ImageData>\n</VTKFile>\n")
}
