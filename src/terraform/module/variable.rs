//! `variable` blocks, and how a given value becomes a variable's final value.

use super::decode::Declaration;
use super::{Module, Rule};
use crate::msg;
use crate::terraform::convert::convert;
use crate::terraform::dialect::Flavor;
use crate::terraform::eval;
use crate::terraform::source::Place;
use crate::terraform::syntax::{Attribute, Block};
use crate::terraform::types::Type;
use crate::terraform::value::Value;
use crate::text::Message;

#[derive(Debug)]
pub struct Variable {
    pub name: String,
    pub place: Place,
    pub kind: Option<Type>,
    /// The type whose `optional()` defaults apply: an override does not change them.
    original_kind: Type,
    /// Converted already. Unknown if it does not fit.
    pub default: Option<(Value, Place)>,
    sensitive: bool,
    ephemeral: bool,
    pub nullable: bool,
    pub validations: Vec<Validation>,
}

#[derive(Debug)]
pub struct Validation {
    pub condition: Attribute,
    pub error_message: Attribute,
}

const VALIDATION: [&str; 2] = ["condition", "error_message"];
const RESERVED_NAMES: [&str; 8] =
    ["source", "version", "providers", "count", "for_each", "lifecycle", "depends_on", "locals"];

impl Variable {
    /// The engines show neither a sensitive nor an ephemeral value.
    pub fn is_secret(&self) -> bool {
        self.sensitive || self.ephemeral
    }

    /// Whether text from `TF_VAR_` or `-var` is taken as typed, not as an expression.
    pub fn takes_raw_text(&self) -> bool {
        self.kind.as_ref().is_none_or(Type::is_primitive)
    }

    /// Settles null, fills in `optional()` defaults and converts. Validation comes after.
    pub fn prepare(&self, given: &Value) -> Result<Value, Message> {
        if given.is_null() && !self.nullable {
            return self.default.as_ref().map(|(default, _)| default.clone()).ok_or_else(|| msg!("value-not-nullable"));
        }
        convert(&self.original_kind.with_defaults(given), self.kind.as_ref().unwrap_or(&Type::Any))
    }
}

impl Module {
    pub(super) fn add_variable(&mut self, declaration: &Declaration) {
        let base = declaration.base;
        let name = base.labels[0].clone();
        if RESERVED_NAMES.contains(&name.as_str()) {
            self.report(Rule::Syntax, base.place.invalid(msg!("block-reserved-name", name = &name)));
        }
        let validations = base.body.blocks_of("validation").filter_map(|block| self.validation(&name, block)).collect();
        let mut variable = Variable {
            name,
            place: base.place.clone(),
            kind: None,
            original_kind: Type::Any,
            default: None,
            sensitive: false,
            ephemeral: false,
            nullable: true,
            validations,
        };
        self.amend(&mut variable, base);
        variable.original_kind = variable.kind.clone().unwrap_or_default();
        for block in &declaration.overrides {
            self.amend(&mut variable, block);
            if let Some(validation) = block.body.blocks_of("validation").next() {
                self.report(Rule::Syntax, validation.place.invalid(msg!("block-override-validation")));
            }
        }
        // The engines fill in the `optional()` defaults of whatever value wins, and so of an overriding default too.
        if let Some((default, place)) = variable.default.clone().filter(|_| !declaration.overrides.is_empty()) {
            variable.default = Some((variable.prepare(&default).unwrap_or(default), place));
        }
        variable.sensitive |= declaration.has_sensitive_twin;
        self.variables.push(variable);
    }

    fn amend(&mut self, variable: &mut Variable, block: &Block) {
        let mut own_kind = Type::Any;
        for argument in &block.body.attributes {
            match argument.name.as_str() {
                "type" => {
                    own_kind = self.kind(argument);
                    variable.kind = Some(own_kind.clone());
                }
                "sensitive" => variable.sensitive = self.flag(argument),
                "nullable" => variable.nullable = self.flag(argument),
                "ephemeral" if !self.dialect.is_before(Flavor::Tofu, 11) => variable.ephemeral = self.flag(argument),
                "default" | "description" => {}
                "deprecated" if !self.dialect.is_before(Flavor::Tofu, 10) => {}
                "const" if !self.dialect.is_before(Flavor::Tofu, 12) => {}
                name => {
                    // A slip in that word must not show the value.
                    variable.sensitive |= strsim::osa_distance(&name.to_lowercase(), "sensitive") <= 2;
                    self.report_unknown_argument("variable", name, &argument.place);
                }
            }
        }
        for nested in block.body.blocks.iter().filter(|nested| nested.kind != "validation") {
            self.report(Rule::Syntax, nested.place.invalid(msg!("block-needs-equals", name = &nested.kind)));
        }
        let default = match block.body.attribute("default") {
            Some(default) => {
                let value = eval::constant(&default.value).map_err(|error| error.message);
                Some((
                    value.and_then(|value| convert(&own_kind.with_defaults(&value), &own_kind)),
                    default.value_place(),
                ))
            }
            None if ["type", "nullable"].iter().all(|name| block.body.attribute(name).is_none()) => return,
            None => variable.default.take().map(|(value, place)| (Ok(value), place)),
        };
        variable.default = default.map(|(value, place)| {
            let converted = value.and_then(|value| convert(&value, variable.kind.as_ref().unwrap_or(&Type::Any)));
            let converted = converted.and_then(|value| {
                if value.is_null() && !variable.nullable { Err(msg!("value-not-nullable")) } else { Ok(value) }
            });
            let report = |cause| {
                self.report(
                    Rule::Variable,
                    place.invalid(msg!("variable-bad-default", name = &variable.name, cause = cause)),
                )
            };
            (converted.map_err(report).unwrap_or(Value::Unknown), place)
        });
    }

    fn kind(&mut self, argument: &Attribute) -> Type {
        Type::of_variable(&argument.value).unwrap_or_else(|(span, message)| {
            // The spans inside a JSON string count from that string.
            let place =
                if argument.place.path().ends_with(".json") { argument.value_place() } else { argument.place.at(span) };
            self.report(Rule::Syntax, place.invalid(message));
            Type::Any
        })
    }

    /// One that cannot be read counts as true, which is the safe side of each.
    fn flag(&mut self, argument: &Attribute) -> bool {
        if let Some(Value::Bool(flag)) =
            eval::constant(&argument.value).ok().and_then(|value| convert(&value, &Type::Bool).ok())
        {
            return flag;
        }
        self.report(Rule::Syntax, argument.value_place().invalid(msg!("block-not-bool", name = &argument.name)));
        true
    }

    fn validation(&mut self, variable: &str, block: &Block) -> Option<Validation> {
        for argument in block.body.attributes.iter().filter(|argument| !VALIDATION.contains(&argument.name.as_str())) {
            self.report_unknown_argument("validation", &argument.name, &argument.place);
        }
        let [condition, error_message] = VALIDATION.map(|name| {
            let argument = block.body.attribute(name).cloned();
            if argument.is_none() {
                self.report(
                    Rule::Syntax,
                    block.place.invalid(msg!("block-missing-argument", kind = "validation", name = name)),
                );
            }
            argument
        });
        let (condition, error_message) = (condition?, error_message?);
        if !condition.value.references().contains(&("var", variable)) {
            self.report(Rule::Syntax, condition.value_place().invalid(msg!("block-rule-elsewhere", name = variable)));
        }
        Some(Validation { condition, error_message })
    }
}
