//! No secret reaches any output. Every secret here holds the word `hunter`.

use crate::fixture::Fixture;

const SENSITIVE: &str = "variable \"pin\" {\n type = number\n sensitive = true\n}\n";

fn printed(fixture: &Fixture, options: &[&str]) -> String {
    let output = fixture.inspect(options);
    assert!(matches!(output.status.code(), Some(0 | 1)), "{output:?}");
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

/// Each fixture must show its secret on request, or it would prove nothing.
#[track_caller]
fn check(texts: &[&str]) {
    for text in texts {
        let fixture = Fixture::new(text);
        assert_hidden(&fixture);
        let shown = ["--format=text", "--format=json"]
            .map(|format| printed(&fixture, &[format, "--notes", "--show-sensitive"]));
        assert!(shown.concat().contains("hunter"), "{text}\n{}", shown[0]);
    }
}

#[track_caller]
fn assert_hidden(fixture: &Fixture) {
    for format in ["--format=text", "--format=json"] {
        let output = printed(fixture, &[format, "--notes"]);
        assert!(!output.contains("hunter"), "{output}");
    }
}

#[test]
fn a_sensitive_variable_is_hidden_in_every_source() {
    let sources = [
        "#$ TF_VAR_pin=hunter",
        "#$ -var pin=hunter",
        "#$ 'TF_CLI_ARGS=-var pin=hunter'",
        "#- terraform.tfvars\npin = \"hunter\"",
        "#- terraform.tfvars\npin = [\n \"hunter\",\n]",
        "#- terraform.tfvars.json\n{\"stray\": 1, \"pin\": \"hunter\"}",
        "#- terraform.tfvars\npin = \"hunter1\"\n#- a.auto.tfvars\npin = \"hunter2\"",
        "#- unloaded.tfvars\npin = \"hunter\"",
        "#- terraform.tfvars\npni = \"hunter\"",
        "#- override.tf\nvariable \"pin\" { default = \"hunter\" }",
    ];
    sources.iter().for_each(|source| check(&[&format!("{SENSITIVE}{source}")]));
    check(&["variable \"pin\" {\n ephemeral = true\n default = \"hunter\"\n}"]);
}

#[test]
fn a_message_or_a_module_does_not_give_it_away() {
    let rule = "validation {\n condition = var.pin == \"\"\n error_message = \"Not ${var.pin}.\"\n}";
    check(&[
        &format!("variable \"pin\" {{\n sensitive = true\n {rule}\n}}\n#$ -var pin=hunter"),
        &format!(
            "variable \"pin\" {{ sensitive = true }}\nlocals {{ pin = lower(var.pin) }}\n\
             module \"a\" {{\n source = \"./a\"\n pin = local.pin\n}}\n#$ -var pin=hunter\n\
             #- a/main.tf\nvariable \"pin\" {{\n {rule}\n}}"
        ),
        &format!("module \"a\" {{\n source = \"./a\"\n pin = \"hunter\"\n}}\n#- a/main.tf\n{SENSITIVE}"),
    ]);
}

#[test]
fn provider_credentials_are_hidden_with_the_variables_that_feed_them() {
    check(&[
        "provider \"random\" { key = \"hunter\" }",
        "#- main.tf.json\n{\"provider\": {\"random\": {\"alias\": \"spare\", \"key\": \"hunter\"}}}",
        "variable \"a\" { default = \"hunter\" }\nlocals { b = var.a }\nprovider \"random\" { token = local.b }",
    ]);
}

#[test]
fn passwords_in_urls_are_hidden() {
    check(&[
        "module \"a\" { source = \"git::https://me:hunter@example.com/a.git\" }",
        "module \"a\" { source = \"git::https://hunter@example.com/a.git?ref=main\" }",
        "module \"a\" { source = \"git::ssh://git@example.com/a.git?sshkey=hunter\" }",
        "module \"a\" { source = \"https://example.com/a.zip?x=1&access_token=hunter\" }",
        "variable \"a\" { default = [\"postgres://me:hunter@example.com/a\"] }",
    ]);
    let in_requirement =
        "terraform {\n required_providers {\n a = { source = \"https://me:hunter@example.com/a\" }\n }\n}";
    assert_hidden(&Fixture::new(in_requirement));
}

#[test]
fn a_line_that_does_not_parse_is_quoted_without_its_secret() {
    check(&[
        &format!("{SENSITIVE}#- terraform.tfvars\npin = \"hunter"),
        &format!("{SENSITIVE}#- terraform.tfvars\npin \"hunter\" x y = 1"),
        &format!("{SENSITIVE}#- terraform.tfvars\npin = [\n  'hunter',\n]"),
        &format!("{SENSITIVE}#- terraform.tfvars.json\n{{\"pin\": \"hunter\",}}"),
        "variable \"pin\" {\n default = “hunter”\n sensitive = true\n}",
        "variable \"pin\" {\n sensitive = true\n#- terraform.tfvars\npin = \"hunter",
        "provider \"random\" {\n key = \"hunter\n}",
        "provider \"random\" { key = \"hunter\"",
        "terraform {\n backend \"s3\" {\n key = 'hunter'\n }\n}",
        "locals {\n password = 'hunter'\n}",
        "locals {\n url = 'https://me:hunter@example.com'\n}",
    ]);
}

#[test]
fn state_and_malformed_options_are_never_quoted() {
    let fixture = Fixture::new("resource \"random_password\" \"a\" {}\n#= random_password.a random\n#$ -var hunter");
    let state = std::fs::read_to_string(fixture.path("terraform.tfstate")).unwrap();
    for attributes in ["{\"result\": \"hunter\"}", "{\"result\": hunter}"] {
        fixture.write("terraform.tfstate", state.replace("{}", attributes));
        assert_hidden(&fixture);
    }
}

#[test]
fn control_codes_do_not_reach_the_terminal() {
    let fixture = Fixture::new("variable \"a\" { default = \"\\u001b[2J\\u009b\" }\nvariable \"\u{1b}]0;b\u{7}\" {}");
    fixture.write("\u{1b}[31m.tf", "# \u{1b}[2J\nlocals { # \u{1b}[2J");
    assert!(!printed(&fixture, &[]).contains(|c: char| c.is_control() && c != '\n'));
}

#[test]
fn a_credential_is_followed_into_objects_backends_and_called_modules() {
    let uses = [
        "provider \"random\" { cluster = { token = var.a } }",
        "locals { headers = { Authorization = \"Bearer ${var.a}\" } }\nprovider \"random\" { headers = local.headers }",
        "#- more.tf.json\n{\"provider\": {\"random\": {\"cluster\": {\"token\": \"${var.a}\"}}}}",
        "terraform {\n encryption {\n key_provider \"pbkdf2\" \"a\" { passphrase = var.a }\n }\n}",
        "module \"a\" {\n source = \"./a\"\n b = var.a\n}\n#- a/main.tf\nvariable \"b\" {}\n\
         provider \"random\" { password = var.b }",
    ];
    uses.iter().for_each(|used| check(&[&format!("variable \"a\" {{ default = \"hunter\" }}\n{used}")]));
}

#[test]
fn a_slip_does_not_give_it_away() {
    let open = format!("{SENSITIVE}variable \"zone\" {{}}\n#- terraform.tfvars\n");
    check(&[
        "variable \"pin\" {\n sensitve = true\n default = \"hunter\"\n}",
        "variable \"pin\" { default = \"hunter\" }\nvariable \"pin\" { sensitive = true }",
        "module \"a\" { source = \"ana:hunter@example.com/a.git\" }",
        &format!("{open}zone = 1\n  pin = [\n    \"hunter,\n  ]"),
        &format!("{open}pin = <<END\nzone=hunter${{\nEND"),
    ]);
}

#[test]
fn a_rules_message_does_not_repeat_a_marked_value_or_a_password() {
    let rule = "variable \"a\" {\n validation {\n condition = var.a == \"\"\n error_message = \"Not ${var.a}.\"\n}\n}";
    let marked = "module \"a\" {\n source = \"./a\"\n a = sensitive(\"hunter\")\n}";
    check(&[
        &format!("{marked}\n#- a/main.tf\n{rule}"),
        &format!("{rule}\n#$ -var a=postgres://ana:hunter@example.com/a"),
    ]);
}
