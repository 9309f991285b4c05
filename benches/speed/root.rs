//! Generated root modules of any size, initialised, with every resource in state.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use serde_json::json;

pub fn module(index: usize, resources: usize, extra: &str) -> String {
    let mut text = format!(
        "terraform {{\n  required_providers {{\n    random = {{ source = \"hashicorp/random\", version = \">= 3.{}\" }}\n  }}\n}}\n",
        index % 9
    );
    text += "variable \"size\" {\n  type = number\n  validation {\n    condition     = var.size > 0\n    error_message = \"Too small.\"\n  }\n}\n";
    for resource in 0..resources {
        let keepers: String =
            (0..6).map(|key| format!("    label_{key} = \"part-{index}-{resource}-{key}\"\n")).collect();
        write!(
            text,
            "resource \"random_pet\" \"pet{resource}\" {{\n  length = var.size\n  keepers = {{\n{keepers}  }}\n}}\n"
        )
        .unwrap();
    }
    text + extra
}

/// `padding` bytes of attributes for each resource, and one resource that only state has.
pub fn state(modules: usize, resources: usize, padding: usize, leftover: &str) -> String {
    let entry = |module: String, name: String| {
        json!({
            "module": module, "mode": "managed", "type": "random_pet", "name": name,
            "provider": "provider[\"registry.opentofu.org/hashicorp/random\"].east",
            "instances": [{"schema_version": 0, "attributes": {"id": "a-pet", "length": 2, "separator": "-", "keepers": {"text": "x".repeat(padding)}}}],
        })
    };
    let entries = (0..modules * resources)
        .map(|at| entry(format!("module.part{}", at / resources), format!("pet{}", at % resources)));
    let entries: Vec<_> = entries.chain([entry(String::new(), leftover.to_owned())]).collect();
    format!(
        "{:#}",
        json!({"version": 4, "terraform_version": "1.11.5", "serial": 1, "lineage": "bench", "outputs": {}, "resources": entries})
    )
}

pub fn write(dir: &Path, modules: usize, resources: usize) {
    let mut main =
        "variable \"label\" {}\nvariable \"size\" { default = 2 }\nprovider \"random\" { alias = \"east\" }\n"
            .to_owned();
    for index in 0..modules {
        write!(main, "module \"part{index}\" {{\n  source    = \"./parts/{index}\"\n  size      = var.size\n  providers = {{ random = random.east }}\n}}\n").unwrap();
        fs::create_dir_all(dir.join(format!("parts/{index}"))).unwrap();
        fs::write(dir.join(format!("parts/{index}/main.tf")), module(index, resources, "")).unwrap();
    }
    fs::write(dir.join("main.tf"), main).unwrap();
    fs::write(dir.join("terraform.tfvars"), "label = \"at-the-start\"\n").unwrap();
    fs::write(dir.join("terraform.tfstate"), state(modules, resources, 200, "old")).unwrap();
}
