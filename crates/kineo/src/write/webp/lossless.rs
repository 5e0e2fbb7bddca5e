//! One picture as a lossless `VP8L` chunk, by libwebp.
#![allow(unsafe_code, reason = "libwebp's settings are only reached through its C interface")]

use std::ffi::c_int;

use kineo_core::Size;
use libwebp_sys::{WebPConfig, WebPEncode, WebPPicture, WebPPictureFree};

use crate::write::error::Fault;

/// `RIFF`, a length and `WEBP`, which come before the chunk in a file of one picture.
const FILE_HEADER: usize = 12;

/// The chunk, with its name, length and padding. Colour under alpha 0 is kept.
pub(super) fn encode(argb: &mut [u32], size: Size) -> Result<Vec<u8>, Fault> {
    assert_eq!(argb.len(), size.area());
    let mismatch = |()| Fault::Refused("the libwebp in use is of another version".into());
    let mut config = WebPConfig::new().map_err(mismatch)?;
    config.lossless = 1;
    config.exact = 1;
    // The least effort is several times quicker than the default, and on sprites within 10% of its size.
    config.method = 0;
    config.quality = 0.0;

    let mut file = Vec::<u8>::new();
    let mut picture = WebPPicture::new().map_err(mismatch)?;
    picture.use_argb = 1;
    picture.width = size.width as c_int;
    picture.height = size.height as c_int;
    picture.argb = argb.as_mut_ptr();
    picture.argb_stride = picture.width;
    picture.writer = Some(append);
    picture.custom_ptr = (&raw mut file).cast();

    // SAFETY: `argb` holds width × height pixels, and it and `file` outlive the calls. Freeing
    // releases only what libwebp allocated itself.
    let succeeded = unsafe {
        let status = WebPEncode(&config, &mut picture);
        WebPPictureFree(&mut picture);
        status != 0
    };
    if !succeeded {
        return Err(Fault::Refused(format!("libwebp failed: {:?}", picture.error_code)));
    }
    file.drain(..FILE_HEADER);
    Ok(file)
}

unsafe extern "C" fn append(data: *const u8, length: usize, picture: *const WebPPicture) -> c_int {
    if length > 0 {
        // SAFETY: libwebp passes `length` readable bytes, and the picture from `encode`, whose
        // `custom_ptr` is the only live reference to the vector.
        unsafe {
            let file = &mut *(*picture).custom_ptr.cast::<Vec<u8>>();
            file.extend_from_slice(std::slice::from_raw_parts(data, length));
        }
    }
    1
}
