//! Bodies in real water, through the public API of both hosts.

mod adapter;
mod allocation;
mod colliders;
mod floating;
mod grounding;
mod hosts;
mod inertia;
mod joints;
mod simulation;
mod wakes;
