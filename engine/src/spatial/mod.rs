//! The geometry under a scene, for 2D and 3D. This layer may use `base`, `platform` and `assets`, and knows nothing of
//! nodes or objects.
//!
//! - [`space`]: the traits that let one implementation serve 2D and 3D.
//! - [`collision`]: collision shapes, and the tests between them.
//! - [`index`]: the spatial index that culling and queries search.
//! - [`camera`]: the rigs with which cameras follow nodes.

pub(crate) mod camera;
pub(crate) mod collision;
pub(crate) mod index;
pub(crate) mod space;
