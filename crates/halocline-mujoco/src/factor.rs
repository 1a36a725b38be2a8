//! The LᵀDL factors of one tree's mass matrix, in MuJoCo's layout (Featherstone 2008, §6.5).
//!
//! `mj_factorM` would do the dry trees over again, and the call costs a tenth of a small model's step.

use std::ops::Range;

use crate::{Data, Model};

impl Model {
    /// The degrees of freedom of a tree, which follow one another.
    pub(crate) fn tree_dofs(&self, tree: i32) -> Range<usize> {
        let bodies = (0..self.body_treeid.len())
            .filter(|&body| self.body_treeid[body] == tree && self.body_dofnum[body] > 0);
        let own = |body: usize| {
            self.body_dofadr[body] as usize
                ..(self.body_dofadr[body] + self.body_dofnum[body]) as usize
        };
        bodies
            .map(own)
            .reduce(|first, next| first.start..next.end)
            .unwrap_or_default()
    }

    /// Where a row of the mass matrix lies. It holds the ancestors' columns, then the diagonal.
    fn row(&self, dof: usize) -> Range<usize> {
        self.m_rowadr[dof] as usize..(self.m_rowadr[dof] + self.m_rownnz[dof]) as usize
    }
}

pub(crate) fn refactor(model: &Model, dofs: Range<usize>, data: &mut Data) {
    let entries = model.row(dofs.start).start..model.row(dofs.end - 1).end;
    data.factors[entries.clone()].copy_from_slice(&data.mass_matrix[entries]);
    for dof in dofs.rev() {
        let row = model.row(dof);
        let (earlier, own) = data.factors[..row.end].split_at_mut(row.start);
        let inverse = own[own.len() - 1].recip();
        for index in (0..own.len() - 1).rev() {
            let multiplier = own[index] * inverse;
            let ancestor = model.row(model.m_colind[row.start + index] as usize);
            for (entry, value) in earlier[ancestor].iter_mut().zip(&*own) {
                *entry -= multiplier * value;
            }
            own[index] = multiplier;
        }
        data.inverse_diagonal[dof] = inverse;
    }
}
