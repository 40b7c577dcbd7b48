//! The files that `window.openai` offers. They live in memory until the conversation ends.

use super::view::{Refusal, Reply, answered, refuse};
use crate::effects::Effects;
use crate::findings::{Blame, Scope, limit_exceeded};
use crate::json::Json;
use crate::{Failure, limits, object};

/// What each file counts for besides its data.
const OVERHEAD: usize = 1_000;

pub struct Upload {
    pub name: String,
    id: Json,
    mime_type: String,
    data_url: Json,
}

#[derive(Default)]
pub(crate) struct Uploads(Vec<Upload>);

impl Uploads {
    pub fn all(&self) -> &[Upload] {
        &self.0
    }

    /// Takes `{fileName, mimeType, dataUrl}`.
    pub fn add(&mut self, effects: &mut Effects, file: &Json, blame: Blame) -> Reply {
        let data_url = file.get("dataUrl");
        if data_url.head(5) != "data:" {
            return Err(Refusal::Params("the file has no data".into()));
        }
        if self.0.iter().map(|file| file.data_url.len() + OVERHEAD).sum::<usize>() + data_url.len()
            > limits::UPLOADED_CHARACTERS
        {
            let limit = limits::megabytes(limits::UPLOADED_CHARACTERS);
            effects.raise(
                Scope::Attempt,
                limit_exceeded(blame, "The size of all uploads", &limit, "the file was refused"),
            );
            return refuse(Failure::DENIED, &format!("Uploads are limited to {limit}"));
        }
        let id = Json::from(format!("file_{}", effects.new_id()));
        let (name, mime_type) = (file.get("fileName").head(200), file.get("mimeType").head(200));
        self.0.push(Upload { name, id: id.clone(), mime_type, data_url });
        answered(object! { "fileId" => id })
    }

    pub fn download_url(&self, id: &Json) -> Reply {
        match self.0.iter().find(|file| file.id == *id) {
            Some(file) => answered(object! { "downloadUrl" => &file.data_url }),
            None => Err(Refusal::Params(format!("there is no file {}", id.brief()))),
        }
    }

    pub fn descriptions(&self) -> Json {
        let describe =
            |file: &Upload| object! { "fileId" => &file.id, "fileName" => &file.name, "mimeType" => &file.mime_type };
        self.0.iter().map(describe).collect()
    }
}
