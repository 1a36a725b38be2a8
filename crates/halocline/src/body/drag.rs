//! Form drag and skin friction, panel by panel.
//!
//! Along each of the hull's axes, the wetted shape gets a drag area from how blunt its front and
//! back are and how long and wide it is. The correlation interpolates the measurements that
//! Hoerner (1965, chapter 3) collects for discs, plates, cubes, cylinders and spheres, and falls
//! to nothing for a streamlined body. Each panel then resists the flow through it, in shares that
//! add up to those areas; that gives the drag at other angles, in rotation and in waves.
//!
//! Friction follows Blasius's law, and past transition the ITTC 1957 line. All this is an
//! estimate: it knows nothing of roughness, vortex shedding or one body's wake on another.

use fearless_simd::{Simd, prelude::*};
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::hull::PanelBlock;
use super::lanes::{LoadSum, TensorSum, Vectors, load, splat};
use super::potential::{Facet, extents, span};
use super::spatial::{Spatial, Tensor, smoothstep};
use super::wetting::{FlowBlock, WetBlock};

/// What drag needs to know of a wetted shape, along each of the hull's axes.
#[derive(Clone, Copy, Default)]
pub(super) struct Form {
    /// Drag coefficient times area below the drag crisis, moving forwards and backwards.
    drag_areas: [DVec3; 2],
    /// ∫ nᵢ² dS.
    facing_areas: DVec3,
    /// 1 where the flow leaves from a curved surface, 0 where from an edge.
    roundness: DVec3,
    size: DVec3,
}

impl Form {
    pub fn new(facets: &[Facet]) -> Self {
        let size = extents(facets);
        let (longer, shorter) = (size.yzx().max(size.zxy()), size.yzx().min(size.zxy()));
        let mut form = Self {
            size,
            ..Self::default()
        };
        for (axis, direction) in DVec3::AXES.into_iter().enumerate() {
            // The wake's suction grows with span, and shrinks where the flow has length to reattach.
            let span_excess = longer[axis] / shorter[axis] - 1.0;
            let slenderness = size[axis] / shorter[axis];
            let suction =
                0.12 + 0.3 / (1.0 + slenderness.powi(2)) + 0.8 * span_excess / (span_excess + 30.0);
            let ends = [End::new(facets, direction), End::new(facets, -direction)];
            for (areas, [front, back]) in form.drag_areas.iter_mut().zip([ends, [ends[1], ends[0]]])
            {
                let separated = (2.0 * back.bluntness).min(1.0).powi(2);
                areas[axis] =
                    front.area * 0.75 * front.bluntness.powf(2.5) + back.area * suction * separated;
            }
            form.facing_areas[axis] = facets
                .iter()
                .map(|facet| facet.area * facet.normal[axis].powi(2))
                .sum();
            form.roundness[axis] = smoothstep(0.9, 0.7, ends[0].bluntness.max(ends[1].bluntness));
        }
        form
    }

    /// Adds a share of a shape `size` times as long as `other`.
    #[inline(always)]
    pub fn add(&mut self, other: &Self, weight: f64, size: f64) {
        let area_weight = weight * size * size;
        self.drag_areas[0] += other.drag_areas[0] * area_weight;
        self.drag_areas[1] += other.drag_areas[1] * area_weight;
        self.facing_areas += other.facing_areas * area_weight;
        self.roundness += other.roundness * weight;
        self.size += other.size * (weight * size);
    }

    /// The law for a shape that moves at `velocity` through the water, about its wetted centroid.
    #[inline(always)]
    pub fn law(&self, velocity: Spatial, density: f64, viscosity: f64) -> DragLaw {
        // The mean square speed along each axis that rotation gives the surface.
        let (spin, reach) = (
            velocity.angular * velocity.angular,
            self.size * self.size / 9.0,
        );
        let swept = spin.yzx() * reach.zxy() + spin.zxy() * reach.yzx();
        let squares = velocity.linear * velocity.linear + swept + f64::MIN_POSITIVE;
        let speeds = squares.map(f64::sqrt);
        let per_viscosity = density / viscosity;

        let forwards = 0.5 + 0.5 * velocity.linear / speeds;
        let areas = self.drag_areas[0] * forwards + self.drag_areas[1] * (1.0 - forwards);
        // A turbulent boundary layer clings to a round body, and its wake narrows.
        let reynolds = speeds * self.size.yzx().min(self.size.zxy()) * per_viscosity;
        let areas =
            areas * (1.0 - 0.55 * self.roundness * reynolds.map(|re| smoothstep(2e5, 5e5, re)));

        let largest = areas.max_element().max(f64::MIN_POSITIVE);
        let speed_weights = areas / largest;
        let shares =
            speed_weights.map(f64::sqrt) * largest / (self.facing_areas + f64::MIN_POSITIVE);
        let length_reynolds = squares.dot(self.size * self.size).sqrt() * per_viscosity;
        DragLaw {
            speed_weights,
            stretch: (shares * (0.5 * density)).map(f64::sqrt),
            friction: 0.5 * density * friction_coefficient(length_reynolds),
        }
    }
}

/// The side of a shape that faces one way.
#[derive(Clone, Copy)]
struct End {
    /// The area of its shadow.
    area: f64,
    /// The mean square of the normal's component over that shadow: 1 if flat, ½ for a hemisphere.
    bluntness: f64,
}

impl End {
    fn new(facets: &[Facet], direction: DVec3) -> Self {
        let facing: Vec<_> = facets
            .iter()
            .filter(|facet| facet.normal.dot(direction) > 1e-9)
            .collect();
        let moment = |power| {
            facing
                .iter()
                .map(|f| f.area * f.normal.dot(direction).powi(power))
                .sum::<f64>()
        };
        if facing.is_empty() {
            return Self {
                area: 0.0,
                bluntness: 0.0,
            };
        }
        Self {
            area: moment(1) * unshielded(&facing, direction),
            bluntness: moment(3) / moment(1),
        }
    }
}

/// The share of the facets' projected area that does not lie behind another of them.
fn unshielded(facets: &[&Facet], direction: DVec3) -> f64 {
    const RAYS: usize = 48;
    let across = [direction.abs().zxy(), direction.abs().yzx()];
    let ranges = across.map(|axis| span(facets.iter().copied(), axis));
    let flatten = |point: DVec3| {
        DVec2::from([0, 1].map(|i| {
            (point.dot(across[i]) - ranges[i][0]) / (ranges[i][1] - ranges[i][0]) * RAYS as f64
        }))
    };
    let winding = direction.element_sum();
    let mut hits = [0_u32; RAYS * RAYS];
    for facet in facets {
        let corners = facet
            .polygon
            .corners()
            .iter()
            .map(|&corner| flatten(corner));
        let (low, high) = corners.fold((DVec2::MAX, DVec2::MIN), |(low, high), at| {
            (low.min(at), high.max(at))
        });
        for i in low.x as usize..(high.x as usize + 1).min(RAYS) {
            for j in low.y as usize..(high.y as usize + 1).min(RAYS) {
                // Off centre, so that no ray runs along an edge of a regular mesh.
                let ray = DVec2::new(i as f64 + 0.4837, j as f64 + 0.5231);
                let inside = |(from, to)| {
                    winding * (flatten(to) - flatten(from)).perp_dot(ray - flatten(from)) > 0.0
                };
                hits[i * RAYS + j] += u32::from(facet.polygon.edges().all(inside));
            }
        }
    }
    match hits.iter().sum::<u32>() {
        0 => 1.0,
        all => hits.iter().filter(|&&count| count > 0).count() as f64 / f64::from(all),
    }
}

/// The mean friction coefficient of a smooth plate. The term in 1/Re allows for its laminar start
/// (Prandtl and Schlichting).
#[inline(always)]
fn friction_coefficient(reynolds: f64) -> f64 {
    // Below Re = 1 Stokes drag is the whole story; this only has to stay finite.
    let laminar = 1.328 / reynolds.max(1e-6).sqrt();
    if reynolds < 1e5 {
        return laminar;
    }
    laminar.max(0.075 / (reynolds.log10() - 2.0).powi(2) - 1700.0 / reynolds)
}

/// A panel with normal n that moves at u through the water feels, per unit area,
/// −√(Σ wᵢuᵢ²)·(m·u)·m − f·|uₜ|·uₜ, where mᵢ = sᵢnᵢ and uₜ is the part of u along it.
pub(super) struct DragLaw {
    /// w: flow along a slender body adds little to the drag across it.
    speed_weights: DVec3,
    /// s.
    stretch: DVec3,
    /// f.
    friction: f64,
}

/// The viscous loads on the panels, about a pivot.
pub(super) struct PanelDrag {
    pub form: Spatial,
    pub friction: Spatial,
    pub damping: Tensor,
}

impl DragLaw {
    /// The loads on panels that move at `velocity` about `pivot`, through `flow` if there is one.
    #[inline(always)]
    pub fn integrate<S: Simd>(
        &self,
        simd: S,
        panels: (&[PanelBlock], &[WetBlock]),
        flow: &[FlowBlock],
        pivot: DVec3,
        velocity: Spatial,
    ) -> PanelDrag {
        let (pivot, stretch) = (
            Vectors::splat(simd, pivot),
            Vectors::splat(simd, self.stretch),
        );
        let (linear, angular) = (
            Vectors::splat(simd, velocity.linear),
            Vectors::splat(simd, velocity.angular),
        );
        let (speed_weights, friction_factor) = (
            Vectors::splat(simd, self.speed_weights),
            splat(simd, self.friction),
        );
        let (mut form, mut friction, mut damping) = (
            LoadSum::zero(simd),
            LoadSum::zero(simd),
            TensorSum::zero(simd),
        );
        for (index, (block, wet)) in panels.0.iter().zip(panels.1).enumerate() {
            let area = load(simd, &wet.area);
            if area.simd_le(0.0).all_true() {
                continue;
            }
            let (arm, normal) = (
                Vectors::load(simd, &wet.centroid) - pivot,
                Vectors::load(simd, &block.normal),
            );
            let mut through = linear + angular.cross(arm);
            if let Some(flow) = flow.get(index) {
                through = through - Vectors::load(simd, &flow.velocity);
            }
            let facing = normal.each_times(stretch);
            let resistance = area * through.each_times(through).dot(speed_weights).sqrt();
            form.add_at(facing * (resistance * facing.dot(through)), arm);
            let along = normal.mul_add(-normal.dot(through), through);
            let rubbing = area * friction_factor * along.dot(along).sqrt();
            friction.add_at(along * rubbing, arm);
            damping.add(arm, facing, resistance, rubbing);
        }
        PanelDrag {
            form: -form.total(),
            friction: -friction.total(),
            damping: damping.total(),
        }
    }
}
