//! Unpacks the models of a MagicDraw or Cameo project.

use std::io::{Cursor, Read};
use zip::ZipArchive;

const MOST_BYTES: u64 = 256 << 20;

/// Each with its name in the archive. Up to version 17.0 there is one XMI file; later, a model and its shared part.
pub fn models(bytes: &[u8]) -> Result<Vec<(String, Vec<u8>)>, String> {
    let damaged = |cause: &dyn std::fmt::Display| format!("the project cannot be unpacked: {cause}");
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|cause| damaged(&cause))?;
    let (mut models, mut left) = (Vec::new(), MOST_BYTES);
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(|cause| damaged(&cause))?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        let is_model = matches!(name.strip_prefix("com.nomagic.magicdraw.uml_model."), Some("model" | "shared_model"));
        if is_model || (index == 0 && [".mdxml", ".xml", ".xmi"].iter().any(|end| name.ends_with(end))) {
            let mut model = Vec::new();
            entry.take(left + 1).read_to_end(&mut model).map_err(|cause| damaged(&cause))?;
            let too_large = || format!("the project unpacks to more than {} MiB", MOST_BYTES >> 20);
            left = left.checked_sub(model.len() as u64).ok_or_else(too_large)?;
            models.push((name, model));
        }
    }
    if models.is_empty() { Err("the archive holds no MagicDraw model".to_owned()) } else { Ok(models) }
}
