//! Values, and their conversions.

use super::{Typer, infer};
use crate::build;
use crate::program::{BOOL, COUNT, Expr, ExprKind, TIME, Type};
use chart::Checked;
use chart::code::{self, Binary, Unary};
use ir::Elementary;
use ir::arithmetic::{self, Comparison, UnaryOp};
use source::{Diagnostic, Span};

pub fn at(span: Span, expr: Expr) -> Expr {
    Expr { span, ..expr }
}

impl Typer<'_> {
    pub fn condition(&mut self, written: &code::Expr) -> Checked<Expr> {
        let span = written.span;
        if let code::ExprKind::Binary(operator @ (Binary::And | Binary::Or), operands) = &written.kind {
            return Ok(at(
                span,
                build::binary(*operator, self.condition(&operands[0])?, self.condition(&operands[1])?),
            ));
        }
        let value = self.value(written)?;
        match value.ty {
            BOOL => Ok(value),
            ty if ty.is_whole() && ty != TIME => {
                self.compare(Comparison::NotEqual, value, at(span, build::constant(ty, 0)), span)
            }
            ty => Err(Diagnostic::error(span, format!("this is {}, and no condition", self.type_name(ty)))
                .hint("compare it with something")),
        }
    }

    /// A time, or a number of milliseconds.
    pub fn duration(&mut self, written: &code::Expr) -> Checked<Expr> {
        let value = self.value(written)?;
        self.fitted(value, TIME)
    }

    pub fn constant(&mut self, written: &code::Expr, ty: Type) -> Checked<Expr> {
        let value = self.value(written)?;
        let value = self.fitted(value, ty)?;
        match (&value.kind, self.program.bits(&value)) {
            (ExprKind::Constant { .. } | ExprKind::Text(_), _) => Ok(value),
            (_, Some(bits)) => Ok(at(value.span, build::constant(ty, bits))),
            (ExprKind::Variable(id), _)
                if self.is_script()
                    && let Some(first) = &self.program.variables[*id].initial =>
            {
                Ok(first.clone())
            }
            _ => Err(Diagnostic::error(written.span, "a first value must be constant")
                .hint("assign this in an entry action")),
        }
    }

    pub fn value(&mut self, written: &code::Expr) -> Checked<Expr> {
        let span = written.span;
        let value = match &written.kind {
            code::ExprKind::Bool(value) => build::boolean(*value),
            &code::ExprKind::Whole { value, ty, is_hex } => {
                let ty = if self.is_script() { Elementary::Lint } else { ty };
                build::expr(ExprKind::Constant { bits: value, is_hex }, Type::Basic(ty))
            }
            &code::ExprKind::Real { value, ty } => build::constant(Type::Basic(ty), ty.scalar().real_bits(value)),
            code::ExprKind::Time(milliseconds) => build::constant(TIME, (*milliseconds).into()),
            code::ExprKind::Text(text) => {
                self.program.texts.push(text.clone());
                build::expr(ExprKind::Text(text.clone()), Type::Text)
            }
            code::ExprKind::Call(name, arguments) if infer::is_built_in(name) => {
                self.built_in(name, arguments, span)?
            }
            code::ExprKind::Call(name, arguments) if !self.is_open && self.result_of(name).is_some() => {
                self.asked(name, arguments, span)?
            }
            code::ExprKind::Name(_) | code::ExprKind::Call(..) => self.named(written)?,
            code::ExprKind::Unary(Unary::Not, operand) => {
                let operand = self.condition(operand)?;
                self.program
                    .bits(&operand)
                    .map_or_else(|| build::not(operand.clone()), |bits| build::boolean(bits == 0))
            }
            code::ExprKind::Unary(operator, operand) => {
                let operand = self.value(operand)?;
                self.unary(*operator, operand, span)?
            }
            code::ExprKind::Binary(operator, operands) => {
                let is_logic = matches!(operator, Binary::And | Binary::Or);
                let mut operand = |index: usize| {
                    if is_logic && !self.is_script() {
                        self.condition(&operands[index])
                    } else {
                        self.value(&operands[index])
                    }
                };
                let (left, right) = (operand(0)?, operand(1)?);
                self.binary(*operator, left, right, span)?
            }
            code::ExprKind::Choose(operands) => {
                let (condition, yes, no) =
                    (self.condition(&operands[0])?, self.value(&operands[1])?, self.value(&operands[2])?);
                self.choose(condition, yes, no, span)?
            }
            code::ExprKind::Cast(Elementary::Bool, operand) => self.condition(operand)?,
            code::ExprKind::Cast(ty, operand) => {
                let operand = self.value(operand)?;
                self.cast(operand, *ty)?
            }
        };
        Ok(at(span, value))
    }

    /// Whether a name is a variable, a constant, or a parameter of any event.
    pub(super) fn knows(&self, name: &str) -> bool {
        self.values.contains_key(name)
            || self.events.iter().flat_map(|event| &event.parameters).any(|(own, _)| own == name)
    }

    fn named(&self, written: &code::Expr) -> Checked<Expr> {
        let (name, span) = (infer::input_name(written).unwrap_or_default(), written.span);
        let is_call = matches!(written.kind, code::ExprKind::Call(..));
        let parameter =
            |event: &Option<usize>| Some(self.events[(*event)?].parameters.iter().find(|(own, _)| *own == name)?.1);
        let parameters: Vec<_> = self.handled.iter().map(parameter).collect();
        match (parameters.first(), self.values.get(&name)) {
            (Some(&Some(first)), _) if parameters.iter().all(|&own| own == Some(first)) => {
                return Ok(self.program.load(first));
            }
            (_, Some(value)) if parameters.iter().all(Option::is_none) && (self.is_open || !is_call) => {
                return Ok(value.clone());
            }
            _ => {}
        }
        let error = |message: String, hint: &str| Err(Diagnostic::error(span, message).hint(hint));
        match () {
            () if is_call => error(
                format!("`{}` is no function that gives a value", infer::column(&name)),
                if self.is_script() {
                    "tickrig has no script engine; it knows `In`, and Math's `abs`, `min`, `max` and `pow`"
                } else {
                    "declare its result, as in `call int16_t read()`; or declare an input, and leave out the brackets"
                },
            ),
            () if self.knows(&name) => error(
                format!("`{name}` is an event's parameter, and not every event that leads here has it"),
                "keep it in a variable, in the action of the event's transition",
            ),
            () if self.is_script() && name.starts_with('_') => {
                error(format!("`{name}` is not supported"), "events carry no data here; use an event for each case")
            }
            () => Err(self.undeclared(&name, span)),
        }
    }

    pub(super) fn undeclared(&self, name: &str, span: Span) -> Diagnostic {
        let hint = if self.is_script() {
            "add a `<data>` for it".to_owned()
        } else {
            format!("declare it, as in `'@ input bool {name}`")
        };
        Diagnostic::error(span, format!("`{name}` is not declared"))
            .hint(hint)
            .suggest(name, self.values.keys().map(String::as_str))
    }

    fn built_in(&mut self, name: &str, arguments: &[code::Expr], span: Span) -> Checked<Expr> {
        if let ("In" | "in", [code::Expr { kind: code::ExprKind::Name(state) | code::ExprKind::Text(state), .. }]) =
            (name, arguments)
        {
            let unknown = || {
                let error = Diagnostic::error(arguments[0].span, format!("there is no state `{state}`"));
                error.hint("name a state of this chart").suggest(state, self.states.keys().copied())
            };
            let mut test = self.is_active(*self.states.get(&**state).ok_or_else(unknown)?);
            test.operands_mut().iter_mut().for_each(|operand| operand.span = span);
            self.asks_states = true;
            return Ok(test);
        }
        let values = arguments.iter().map(|argument| self.value(argument)).collect::<Checked<Vec<_>>>()?;
        super::operator::require_small(&values, span)?;
        let pick = |a: &Expr, comparison, b: &Expr| {
            let condition = self.compare(comparison, a.clone(), b.clone(), span)?;
            self.choose(condition, a.clone(), b.clone(), span)
        };
        match (name, &values[..]) {
            ("Math.min", [a, b]) => pick(a, Comparison::Less, b),
            ("Math.max", [a, b]) => pick(a, Comparison::Greater, b),
            ("Math.abs", [a]) => {
                let negated = self.unary(Unary::Negate, a.clone(), span)?;
                let condition = self.compare(Comparison::Less, a.clone(), negated.clone(), span)?;
                self.choose(condition, negated, a.clone(), span)
            }
            ("Math.pow", [a, b])
                if b.ty.is_whole()
                    && let Some(power @ 1..=8) = self.program.bits(b) =>
            {
                (1..power).try_fold(a.clone(), |product, _| self.binary(Binary::Multiply, product, a.clone(), span))
            }
            _ => Err(Diagnostic::error(span, format!("`{name}` cannot take these arguments"))
                .hint("`In` takes a state, `abs` a number, `min` and `max` two, and `pow` a whole power from 1 to 8")),
        }
    }

    /// Between numbers, times and Booleans; from a real only to a real or a DINT.
    pub(super) fn converted(&self, value: Expr, to: Type) -> Expr {
        let (Some(from), Some(basic), true) = (value.ty.basic(), to.basic(), value.ty != to) else { return value };
        let kind = match value.kind {
            ExprKind::Constant { bits, is_hex } if !value.ty.is_real() || to.is_real() => {
                ExprKind::Constant { bits: arithmetic::convert(from.scalar(), basic.scalar(), bits), is_hex }
            }
            _ => ExprKind::Convert(Box::new(value.clone())),
        };
        Expr { kind, ty: to, span: value.span }
    }

    fn cast(&self, value: Expr, to: Elementary) -> Checked<Expr> {
        let (span, to) = (value.span, Type::Basic(to));
        match (value.ty, value.ty.basic().zip(self.program.bits(&value))) {
            (Type::Text | Type::Enum(_), _) => {
                Err(Diagnostic::error(span, format!("{} cannot be cast", self.type_name(value.ty)))
                    .hint("compare it, and choose with `?`"))
            }
            (from, _) if !from.is_real() || to.is_real() => Ok(self.converted(value, to)),
            _ if to.basic().is_some_and(|to| to.scalar().size() == 8) => {
                Err(Diagnostic::error(span, "a real number cannot be cast to 64 bits").hint("cast it to `int32_t`"))
            }
            (_, Some((from, bits))) => {
                let whole = from.scalar().real(arithmetic::unary(UnaryOp::Truncate, from.scalar(), bits));
                let whole =
                    if (f64::from(i32::MIN)..=f64::from(i32::MAX)).contains(&whole) { whole as i32 } else { i32::MIN };
                Ok(self.converted(at(span, build::constant(COUNT, i64::from(whole) as u64)), to))
            }
            _ => Ok(self.converted(self.converted(value, COUNT), to)),
        }
    }

    /// Whether a constant's value is the same in another integer type.
    pub(super) fn fits(&self, value: &Expr, to: Type) -> bool {
        let range = to.basic().filter(|_| !to.is_real() && value.ty.is_whole()).map(|to| to.scalar().range());
        let own = self.program.bits(value).and_then(|_| self.program.range(value));
        range.zip(own).is_some_and(|(range, own)| range.0 <= own.0 && own.1 <= range.1)
    }

    /// As an assignment converts it.
    pub(super) fn fitted(&self, value: Expr, to: Type) -> Checked<Expr> {
        let (from, span) = (value.ty, value.span);
        let error = |message: String, hint: &str| Err(Diagnostic::error(span, message).hint(hint));
        let mismatch = format!("this is {}, where {} is needed", self.type_name(from), self.type_name(to));
        match (from, to) {
            _ if from == to => Ok(value),
            (Type::Basic(_), BOOL) if self.fits(&value, BOOL) => Ok(self.converted(value, to)),
            (_, BOOL) => error(mismatch, "compare it with something"),
            (Type::Basic(_), Type::Basic(_)) if from.is_real() && !to.is_real() => {
                error(mismatch, if self.is_script() { "use whole numbers here" } else { "cast it, as in `(int32_t)x`" })
            }
            (Type::Basic(_), Type::Basic(basic)) => match self.program.bits(&value).and(self.program.range(&value)) {
                Some((number, _)) if from.is_whole() && to.is_whole() && !self.fits(&value, to) => {
                    let (low, high) = basic.scalar().range();
                    error(
                        format!("{number} does not fit here, where values go from {low} to {high}"),
                        "use a wider type, or a cast",
                    )
                }
                _ => Ok(self.converted(value, to)),
            },
            _ => error(mismatch, "give a value of that type"),
        }
    }
}
