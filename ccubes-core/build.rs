//! Finds the OpenCL sources. A packaged crate holds them in `kernels`; a checkout without symlinks has them one level up.

fn main() {
    let folder = if std::path::Path::new("kernels").is_dir() { "../kernels" } else { "../../kernels" };
    println!("cargo::rustc-env=CCUBES_KERNELS={folder}");
    println!("cargo::rerun-if-changed=build.rs");
}
