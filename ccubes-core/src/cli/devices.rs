//! `ccubes devices`.

use super::output::Writer;
use crate::{DeviceKind, Result, Run};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Write the list as one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: &Arguments) -> Result<u8> {
    let (threads, simd) = (Run::default().threads(), crate::simd_name());
    let (devices, reason) =
        crate::devices().map_or_else(|error| (Vec::new(), Some(error.to_string())), |devices| (devices, None));
    let mut text = format!("cpu  {threads} threads, {simd}\n");
    for device in &devices {
        let kind = match device.kind {
            DeviceKind::Gpu => "GPU",
            DeviceKind::Accelerator => "accelerator",
            DeviceKind::Cpu => "CPU",
        };
        let gigabytes = device.memory as f64 / 1e9;
        text += &format!(
            "{:<4} {} ({kind}, {} units, {gigabytes:.1} GB, {})\n",
            device.index, device.name, device.compute_units, device.platform
        );
    }
    text.extend(reason.iter().map(|reason| format!("{reason}\n")));
    if arguments.json {
        text = format!(
            "{}\n",
            serde_json::json!({"cpu": {"threads": threads, "simd": simd}, "devices": devices, "reason": reason})
        );
    }
    Writer::standard().finish(&text).map(|()| super::SUCCESS)
}
