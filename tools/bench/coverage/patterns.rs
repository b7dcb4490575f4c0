//! Parses and prints some patterns with regex-syntax.
fn main() {
    let patterns = [
        r"^(?i)[a-f0-9]{2,8}(?:-\w+)*$",
        r"(?P<year>\d{4})-(?P<month>0[1-9]|1[0-2])",
        r"[\p{Greek}&&[^α-γ]]+?\b|\x{1F600}.",
        r"(?x) a + # comment",
        r"(unclosed",
        r"[z-a]",
    ];
    for pattern in patterns.iter() {
        match regex_syntax::Parser::new().parse(std::hint::black_box(pattern)) {
            Ok(tree) => {
                let prefixes = regex_syntax::hir::literal::Literals::prefixes(&tree);
                println!("{} {}", tree.to_string().len(), prefixes.literals().len())
            }
            Err(error) => println!("{}", error),
        }
    }
}
