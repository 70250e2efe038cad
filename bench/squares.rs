//! A baseline: the Grundy values of take a square, by the loop that anyone would write. Usage: `squares LAST`.

fn main() {
    let last: usize = std::env::args().nth(1).and_then(|word| word.parse().ok()).expect("LAST");
    let mut values = vec![0u16; last + 1];
    let mut seen_at = vec![usize::MAX; 1 << 16];
    for n in 0..=last {
        (1..=n.isqrt()).for_each(|root| seen_at[usize::from(values[n - root * root])] = n);
        values[n] = seen_at.iter().take_while(|&&at| at == n).count() as u16;
    }
    println!("{}", values.iter().max().unwrap_or(&0));
}
