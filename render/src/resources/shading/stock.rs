//! Materials made from the engine's own shaders.

/// Creates a material from a shader's name, its source and values for its uniforms. The shader is checked on first use.
macro_rules! stock_material {
    ($name:literal, $source:expr, $($uniform:literal: $value:expr),*) => {{
        use std::sync::LazyLock;

        use $crate::resources::shading::{Material, Shader, Uniform};

        static SHADER: LazyLock<Shader> =
            LazyLock::new(|| Shader::new($name, $source).expect("a stock shader is sound"));

        let values = [$(($uniform, Uniform::from($value))),*];
        let set = |material: Material, (name, value)| material.with(name, value);
        values.into_iter().try_fold(Material::new(SHADER.clone()), set).expect("the values fit the shader")
    }};
}

pub(crate) use stock_material;
