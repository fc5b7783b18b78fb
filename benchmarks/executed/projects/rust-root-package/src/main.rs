fn count_words(text: &str) -> usize {
    wordcount_tokenizer::split_words(text).len()
}

fn main() {
    let text = std::env::args().nth(1).unwrap_or_default();
    println!("{}", count_words(&text));
}

#[cfg(test)]
mod tests {
    #[test]
    fn counts_words() {
        assert_eq!(super::count_words("a b"), 2);
    }
}
