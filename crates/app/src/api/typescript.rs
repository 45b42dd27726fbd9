//! Writes the window's TypeScript types from the Rust ones.

use std::any::TypeId;
use std::collections::{BTreeMap, HashSet};

use ts_rs::{Config, TS, TypeVisitor};

use super::declare_commands;
use crate::{Notice, Pick};

/// The contents of `ui/src/api/types.ts`.
pub fn typescript() -> String {
    let mut out = Declarations::default();
    declare_commands(&mut out);
    out.name::<Notice>();
    out.name::<Pick>();
    out.name::<crate::Error>();
    let types: String = out.types.into_values().collect();
    format!(
        "// Generated from crates/app/src/api. To refresh it, run the app's tests with CLAUSA_UPDATE=1.\n\n\
         {types}export interface Commands {{\n{}}}\n",
        out.commands
    )
}

#[derive(Default)]
pub(super) struct Declarations {
    config: Config,
    seen: HashSet<TypeId>,
    types: BTreeMap<String, String>,
    commands: String,
}

impl Declarations {
    /// Declares `T` and all that it names, and returns how TypeScript spells it.
    pub fn name<T: TS + 'static>(&mut self) -> String {
        self.visit::<T>();
        T::name(&self.config)
    }

    pub fn command<Reply: TS + 'static>(&mut self, name: &str, doc: &str, args: &[(&str, String)]) {
        let reply = self.name::<Reply>();
        let fields: Vec<_> = args.iter().map(|(name, kind)| format!("{name}: {kind}")).collect();
        let args = if args.is_empty() {
            "Record<string, never>".into()
        } else {
            format!("{{ {} }}", fields.join("; "))
        };
        if !doc.is_empty() {
            self.commands += &format!("  /**{doc} */\n");
        }
        self.commands += &format!("  {name}: {{ args: {args}; reply: {reply} }};\n");
    }
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if !self.seen.insert(TypeId::of::<T>()) {
            return;
        }
        // Only the types that have a name of their own have a path.
        if T::output_path().is_some() {
            let declaration =
                format!("{}export {}\n\n", T::docs().unwrap_or_default(), T::decl(&self.config));
            self.types.insert(T::ident(&self.config), declaration);
        }
        T::visit_dependencies(self);
        T::visit_generics(self);
    }
}
