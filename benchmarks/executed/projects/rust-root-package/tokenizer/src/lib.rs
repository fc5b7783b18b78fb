pub fn split_words(text: &str) -> Vec<&str> {
    text.split_whitespace().collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn ignores_repeated_spaces() {
        assert_eq!(super::split_words("a  b"), ["a", "b"]);
    }
}
