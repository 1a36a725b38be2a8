//! Scene files, the readers of the files that they name, and the loop that runs them.
