//! Buffers, and the accessors that read numbers from them.

use std::{borrow::Cow, cell::Cell};

use gltf::json::{
    Accessor, Index, Root,
    accessor::{ComponentType, sparse::Sparse},
    buffer::View,
    validation::USize64,
};

use super::{Fallible, ModelFault, container::Uri, item, known, within};
use crate::assets::AssetFile;

/// The limit on the memory that a model may take. Accessors can overlap and meshes can be reused, so a small file could
/// otherwise expand to any size.
const MOST_BYTES: usize = 1 << 30;

/// A model's JSON and buffers, with the memory budget for importing them.
pub(super) struct Data<'a> {
    pub(super) file: &'a AssetFile<'a>,
    pub(super) root: &'a Root,
    buffers: Vec<Cow<'a, [u8]>>,
    /// The number of bytes that the model may still take.
    bytes_left: Cell<usize>,
}

/// The layout of an accessor's elements in a buffer view.
struct AccessorLayout {
    view: Index<View>,
    offset: USize64,
    count: usize,
    component: ComponentType,
    /// The number of components in each element.
    width: usize,
}

impl<'a> Data<'a> {
    /// Loads every buffer. `binary` is the binary chunk of a `.glb` file.
    pub(super) fn new(
        file: &'a AssetFile<'a>,
        root: &'a Root,
        mut binary: Option<Cow<'a, [u8]>>,
    ) -> Fallible<Self> {
        let mut this = Self { file, root, buffers: Vec::new(), bytes_left: MOST_BYTES.into() };

        for (number, buffer) in root.buffers.iter().enumerate() {
            let bytes =
                match buffer.uri.as_deref().map(Uri::parse).transpose().map_err(within("buffer", number))? {
                    Some(Uri::Embedded(bytes)) => bytes.into(),
                    Some(Uri::Path(path)) => {
                        let named = file.open(&path).map_err(ModelFault::Named)?;
                        this.reserve(named.bytes().len(), 1)?;
                        named.bytes().to_vec().into()
                    }
                    None => binary
                        .take()
                        .ok_or(format!("buffer {number} is missing: it has no uri, and no binary chunk"))?,
                };

            if (bytes.len() as u64) < buffer.byte_length.0 {
                let name = buffer
                    .uri
                    .as_ref()
                    .filter(|uri| !uri.starts_with("data:"))
                    .map_or(String::new(), |uri| format!(", {uri},"));
                return Err(format!(
                    "buffer {number}{name} is cut short: it has {} of its {} bytes",
                    bytes.len(),
                    buffer.byte_length.0
                )
                .into());
            }
            this.buffers.push(bytes);
        }
        Ok(this)
    }

    /// Counts `count` items of `bytes` each against the memory limit. Call this before allocating them.
    pub(super) fn reserve(&self, count: usize, bytes: usize) -> Fallible<()> {
        let left = self.bytes_left.get().checked_sub(count.saturating_mul(bytes));
        self.bytes_left.set(left.ok_or("the model would take more than 1 GiB")?);
        Ok(())
    }

    /// Returns the bytes of a buffer view, and its description.
    pub(super) fn view(&self, index: Index<View>) -> Fallible<(&[u8], &View)> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        item(&self.root.buffers, view.buffer, "buffer")?;

        let rest = self.buffers[view.buffer.value()].get(size(view.byte_offset.unwrap_or_default())..);
        let bytes = rest.and_then(|rest| rest.get(..size(view.byte_length)));
        Ok((bytes.ok_or(format!("buffer view {index} reaches past the end of its buffer"))?, view))
    }

    /// Returns the number of elements in an accessor, and the number of components in each element.
    pub(super) fn shape(&self, index: Index<Accessor>) -> Fallible<(usize, usize)> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        Ok((
            size(accessor.count),
            known(accessor.type_, "type").map_err(within("accessor", index.value()))?.multiplicity(),
        ))
    }

    /// Reads an accessor whose elements must have `WIDTH` components, and converts each element with `make`.
    pub(super) fn read<const WIDTH: usize, T>(
        &self,
        index: Index<Accessor>,
        make: impl Fn([f32; WIDTH]) -> T,
    ) -> Fallible<Vec<T>> {
        Ok(self.numbers(index, WIDTH)?.as_chunks().0.iter().copied().map(make).collect())
    }

    /// Reads the components of an accessor's elements, one after another. Each element must have `width` components. An
    /// `f32` holds every vertex index that a mesh can have exactly.
    pub(super) fn numbers(&self, index: Index<Accessor>, width: usize) -> Fallible<Vec<f32>> {
        let (count, own_width) = self.shape(index)?;
        let accessor = &self.root.accessors[index.value()];

        let read = || {
            if own_width != width {
                return Err(format!("its elements have {own_width} numbers, where {width} are needed").into());
            }
            let component = known(accessor.component_type, "component type")?.0;
            self.reserve(count, width * size_of::<f32>())?;

            let layout = |view| AccessorLayout {
                view,
                offset: accessor.byte_offset.unwrap_or_default(),
                count,
                component,
                width,
            };
            let mut numbers = match accessor.buffer_view {
                Some(view) => self.decode(&layout(view))?.map(|it| it as f32).collect(),
                None => vec![0.0; count * width],
            };
            if let Some(sparse) = &accessor.sparse {
                self.substitute(&mut numbers, sparse, &layout(sparse.values.buffer_view))?;
            }

            if let Some(most) = normalized_one(component).filter(|_| accessor.normalized) {
                numbers.iter_mut().for_each(|number| *number = (*number / most).max(-1.0));
            }

            if numbers.iter().all(|number| number.is_finite()) {
                Ok(numbers)
            } else {
                Err("it holds a NaN or an infinity".into())
            }
        };
        read().map_err(within("accessor", index.value()))
    }

    /// Overwrites the elements that a sparse accessor lists. `like` gives the layout of the sparse values.
    fn substitute(
        &self,
        numbers: &mut [f32],
        Sparse { count, indices, values, .. }: &Sparse,
        like: &AccessorLayout,
    ) -> Fallible<()> {
        let count = size(*count);
        let component = known(indices.component_type, "sparse index type")?.0;
        let places = self.decode(&AccessorLayout {
            view: indices.buffer_view,
            offset: indices.byte_offset,
            count,
            component,
            width: 1,
        })?;
        let mut values = self.decode(&AccessorLayout { offset: values.byte_offset, count, ..*like })?;
        self.reserve(count, like.width)?;

        for place in places {
            let element = numbers.chunks_mut(like.width).nth(place as usize);
            let element = element.ok_or_else(|| {
                format!("sparse index {place} is out of range: it has {} elements", like.count)
            })?;
            element.iter_mut().zip(&mut values).for_each(|(number, value)| *number = value as f32);
        }
        Ok(())
    }

    /// Returns the components in a buffer view, after checking that all of them lie within the view.
    fn decode(
        &self,
        &AccessorLayout { view, offset, count, component, width }: &AccessorLayout,
    ) -> Fallible<impl Iterator<Item = f64> + use<'_>> {
        let (bytes, details) = self.view(view)?;
        let element = width * component.size();
        let stride = details.byte_stride.map_or(element, |stride| stride.0.max(element));
        let length =
            count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(element));

        let bytes = bytes.get(size(offset)..).and_then(|rest| rest.get(..length));
        let elements = bytes.ok_or(format!("it reaches past the end of buffer view {view}"))?.chunks(stride);

        Ok(elements.flat_map(move |it| it[..element].chunks(component.size())).map(move |bytes| {
            match (component, bytes) {
                (ComponentType::F32, &[a, b, c, d]) => f32::from_le_bytes([a, b, c, d]).into(),
                (ComponentType::I16, &[a, b]) => i16::from_le_bytes([a, b]).into(),
                (ComponentType::I8, &[a]) => a.cast_signed().into(),
                _ => bytes.iter().rev().fold(0.0, |sum, &byte| sum * 256.0 + f64::from(byte)),
            }
        }))
    }
}

fn size(number: USize64) -> usize {
    number.0.try_into().unwrap_or(usize::MAX)
}

/// Returns the integer that stands for 1 in a normalized accessor of this type.
fn normalized_one(component: ComponentType) -> Option<f32> {
    match component {
        ComponentType::I8 => Some(127.0),
        ComponentType::U8 => Some(255.0),
        ComponentType::I16 => Some(32_767.0),
        ComponentType::U16 => Some(65_535.0),
        ComponentType::U32 | ComponentType::F32 => None,
    }
}
