//! Seeded damage to a sound pass.

use super::*;

#[test]
fn mangled_code_plays_or_is_refused() {
    let sound = counting(
        "#define TWICE(x) ( x * 2 )\n#if defined ( A ) || 1\nstruct S { float a [ 2 ] ; } ; float f ( inout S s , int k = 1 ) { switch ( k ) { case 1 : return s . a [ k ] ; } }\n#endif",
        "S s = { 0 , n } ; for ( int j = 0 ; j < 2 ; j ++ ) { if ( Light ( j ) ) continue ; } float2x2 m = 1 ; m [ 0 ] . yx = mul ( m , uv ) ; n = j > 0 ? f ( s ) : TWICE ( n ) * 0 + s . a [ 1 ]",
    );
    let words: Vec<&str> = sound.split(' ').collect();
    let (mut rng, mut outcomes) = (fastrand::Rng::with_seed(1), [0; 2]);
    for _ in 0..300 {
        let mut mangled = words.clone();
        for _ in 0..rng.usize(1..4) {
            let (at, other) = (rng.usize(..mangled.len()), words[rng.usize(..words.len())]);
            match rng.u8(..3) {
                0 => drop(mangled.remove(at)),
                1 => mangled.insert(at, other),
                _ => mangled[at] = other,
            }
        }
        match recovered_with(&mangled.join(" "), &[]) {
            Ok(found) => outcomes[0] += usize::from(Clip::new(found.clip).is_ok()),
            Err(error) => outcomes[1] += usize::from(!error.message.is_empty()),
        }
    }
    assert!(outcomes[0] + outcomes[1] == 300 && !outcomes.contains(&0), "{outcomes:?}");
}
