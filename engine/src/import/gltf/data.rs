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

/// Accessors can overlap and meshes can be used again and again, so a small file can unfold into any amount. This is the most.
const MOST_BYTES: usize = 1 << 30;

pub(super) struct Data<'a> {
    pub(super) file: &'a AssetFile<'a>,
    pub(super) root: &'a Root,
    buffers: Vec<Cow<'a, [u8]>>,
    /// How many more bytes it may unfold into.
    room: Cell<usize>,
}

/// Elements in a buffer view.
struct AccessorLayout {
    view: Index<View>,
    offset: USize64,
    count: usize,
    component: ComponentType,
    /// How many components each has.
    width: usize,
}

impl<'a> Data<'a> {
    pub(super) fn new(
        file: &'a AssetFile<'a>,
        root: &'a Root,
        mut binary: Option<Cow<'a, [u8]>>,
    ) -> Fallible<Self> {
        let mut this = Self { file, root, buffers: Vec::new(), room: MOST_BYTES.into() };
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

    /// Counts `count` things of this size against the limit, before room is taken for them.
    pub(super) fn reserve(&self, count: usize, bytes: usize) -> Fallible<()> {
        self.room.set(
            self.room
                .get()
                .checked_sub(count.saturating_mul(bytes))
                .ok_or("the model would take more than 1 GiB")?,
        );
        Ok(())
    }

    pub(super) fn view(&self, index: Index<View>) -> Fallible<(&[u8], &View)> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        item(&self.root.buffers, view.buffer, "buffer")?;
        let rest = self.buffers[view.buffer.value()].get(size(view.byte_offset.unwrap_or_default())..);
        let bytes = rest.and_then(|rest| rest.get(..size(view.byte_length)));
        Ok((bytes.ok_or(format!("buffer view {index} reaches past the end of its buffer"))?, view))
    }

    /// How many elements an accessor has, and how many components each of those has.
    pub(super) fn shape(&self, index: Index<Accessor>) -> Fallible<(usize, usize)> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        Ok((
            size(accessor.count),
            known(accessor.type_, "type").map_err(within("accessor", index.value()))?.multiplicity(),
        ))
    }

    /// The elements of an accessor that must have this many components.
    pub(super) fn read<const WIDTH: usize, T>(
        &self,
        index: Index<Accessor>,
        make: impl Fn([f32; WIDTH]) -> T,
    ) -> Fallible<Vec<T>> {
        Ok(self.numbers(index, WIDTH)?.as_chunks().0.iter().copied().map(make).collect())
    }

    /// Their components, one after another. Whole numbers are exact as far as any mesh can have vertices.
    pub(super) fn numbers(&self, index: Index<Accessor>, width: usize) -> Fallible<Vec<f32>> {
        let ((count, own_width), accessor) = (self.shape(index)?, &self.root.accessors[index.value()]);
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
            if let Some(most) = most(component).filter(|_| accessor.normalized) {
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

    fn substitute(
        &self,
        numbers: &mut [f32],
        Sparse { count, indices, values, .. }: &Sparse,
        like: &AccessorLayout,
    ) -> Fallible<()> {
        let (count, component) = (size(*count), known(indices.component_type, "sparse index type")?.0);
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

    fn decode(
        &self,
        &AccessorLayout { view, offset, count, component, width }: &AccessorLayout,
    ) -> Fallible<impl Iterator<Item = f64> + use<'_>> {
        let ((bytes, details), element) = (self.view(view)?, width * component.size());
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

/// The whole number that stands for 1.
fn most(component: ComponentType) -> Option<f32> {
    match component {
        ComponentType::I8 => Some(127.0),
        ComponentType::U8 => Some(255.0),
        ComponentType::I16 => Some(32_767.0),
        ComponentType::U16 => Some(65_535.0),
        ComponentType::U32 | ComponentType::F32 => None,
    }
}
