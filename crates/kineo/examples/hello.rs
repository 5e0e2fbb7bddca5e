//! Opens the sample sheet and saves one cycle as `fire.gif`.

fn main() -> Result<(), kineo::Failure> {
    let fire = kineo::open("samples/fire.png")?;
    let report = fire.save("fire.gif")?;
    println!("fire.gif: {} frames", report.frames);
    Ok(())
}
