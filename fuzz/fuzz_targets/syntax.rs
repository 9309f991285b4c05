//! Any bytes as each kind of file, and as an expression that is evaluated.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let inspect = |files: &[(&str, &[u8])]| tflab_fuzz::inspect(files, Default::default());
    if bytes.starts_with(b"{") {
        let others = ["terraform.tfvars.json", "terraform.tfstate", ".terraform/modules/modules.json", "main.tf.json"];
        inspect(&others.map(|path| (path, bytes)));
    }
    let variable = b"variable \"a\" { sensitive = true }";
    inspect(&[("a.tf", variable), ("main.tf", bytes), ("terraform.tfvars", bytes), (".terraform.lock.hcl", bytes)]);
    let around = "variable \"a\" {\n default = [1]\n validation {\n error_message = \"No.\"\n condition = ";
    let line = bytes.split(|&byte| byte == b'\n').next_back().unwrap_or_default();
    inspect(&[("main.tf", &[around.as_bytes(), line, b"\n }\n}"].concat())]);
});
