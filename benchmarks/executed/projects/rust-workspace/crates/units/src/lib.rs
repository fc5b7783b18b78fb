pub fn convert_to_millimetres(metres: u32) -> u32 {
    metres * 1000
}

#[cfg(test)]
mod tests {
    #[test]
    fn converts_metres() {
        assert_eq!(super::convert_to_millimetres(2), 2000);
    }
}
