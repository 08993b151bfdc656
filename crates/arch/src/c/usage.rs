//! How a unit's code seems to use a name. A wrong guess costs coverage, and changes no verdict of a table.

use reflect::Token;

/// The names that are assigned or stepped, or whose address is taken.
pub fn written_names(tokens: &[Token]) -> impl Iterator<Item = String> {
    let text = |at: Option<usize>| at.and_then(|at| tokens.get(at)).map_or("", |token| token.text.as_str());
    let is_written = move |&at: &usize| {
        let mut first = at;
        while first >= 2 && ["->", "."].contains(&text(Some(first - 1))) {
            first -= 2;
        }
        let (far, before, after) = (text(first.checked_sub(2)), text(first.checked_sub(1)), text(Some(at + 1)));
        let is_declared =
            first == at && at > 0 && tokens[at - 1].is_word() && !["else", "return", "do"].contains(&before);
        let assigns = after.ends_with('=') && !["==", "!=", "<="].contains(&after)
            || ["<", ">"].contains(&after) && text(Some(at + 3)) == "="
            || after == "<" && text(Some(at + 2)) == "<=";
        let is_stepped = [before, after].iter().any(|sign| ["++", "--"].contains(sign));
        let is_lent = before == "&" && ["(", ",", "=", ")"].contains(&far);
        tokens[at].is_word() && !["->", "."].contains(&after) && (assigns && !is_declared || is_stepped || is_lent)
    };
    (0..tokens.len()).filter(is_written).map(|at| tokens[at].text.clone())
}

/// Whether the first thing that a function's body does with a pointer is to ask in an `if` or `return` if it is null.
pub fn is_tested_first(function: &[Token], name: &str) -> bool {
    let body = function.iter().map(|token| token.text.as_str()).skip_while(|&text| text != "{");
    let words: Vec<_> = body.filter(|text| !["(", ")", "void", "*"].contains(text)).collect();
    let Some(at) = (1..words.len()).find(|&at| words[at] == name && !["->", "."].contains(&words[at - 1])) else {
        return false;
    };
    let is_null = |word: &str| ["0", "nullptr", "__null"].contains(&word);
    let is_test = match (&words[..at], &words[at + 1..]) {
        (_, ["->" | "[", ..]) => false,
        (_, ["==" | "!=", other, ..]) | ([.., other, "==" | "!="], _) if is_null(other) => true,
        ([.., "!" | "if" | "&&"], after) => !matches!(after, ["==" | "!=" | "<" | ">" | "," | "&", ..]),
        _ => false,
    };
    let start = words[..at].iter().rposition(|word| [";", "{", "}"].contains(word)).unwrap_or(0);
    let statement: Vec<_> = words[start + 1..].iter().take_while(|&&word| word != ";").collect();
    let is_fatal = statement.iter().any(|word| super::names::says(word, "assert abort panic fatal while for exit"));
    let is_dereferenced = function.windows(3).any(|own| {
        !own[0].is_word() && own[1].text == "*" && own[2].text == name && own[2].line <= first_line(function, name)
    });
    is_test && !is_fatal && !is_dereferenced && matches!(statement.first(), Some(&&("if" | "return")))
}

/// The line of a name's first use in a function's body.
fn first_line(function: &[Token], name: &str) -> u32 {
    function.iter().skip_while(|token| token.text != "{").find(|token| token.text == name).map_or(0, |token| token.line)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_pointer_that_is_tested_before_its_use_may_be_null() {
        let is_tested =
            |body: &str| super::is_tested_first(&reflect::lex(format!("int f(int *p)\n{{ {body} }}").as_bytes()), "p");
        assert_eq!(
            ["if (p == ((void *)0)) return 1;", "if (n && !p) return 1;", "if (p) n++;"].map(is_tested),
            [true; 3]
        );
        let others = ["if (*p == 0) return 1;", "if (!p->x) return 1;", "*p = 1; if (!p) n++;", "if (!p) abort();"];
        assert_eq!(others.map(is_tested), [false; 4]);
    }
}
