//! The sum of the Gram matrix of a 2 by 3 matrix, and a product that fails. It needs no crate:
//!
//!     rustc --edition 2021 gram.rs -L PREFIX/lib -C link-arg=-Wl,-rpath,PREFIX/lib

use std::ffi::CStr;
use std::os::raw::{c_char, c_void};
use std::ptr::NonNull;

const OK: i32 = 0;
const FLOAT32: i32 = 8;

/// A borrowed `c10l_tensor *`.
type Handle = NonNull<c_void>;

#[link(name = "c10lite")]
extern "C" {
    fn c10l_tensor_from_data(
        data: *const c_void,
        sizes: *const i64,
        ndim: i64,
        dtype: i32,
    ) -> Option<Handle>;
    fn c10l_t(tensor: Handle) -> Option<Handle>;
    fn c10l_matmul(left: Handle, right: Handle) -> Option<Handle>;
    fn c10l_sum(tensor: Handle) -> Option<Handle>;
    fn c10l_item_double(tensor: Handle, value: *mut f64) -> i32;
    fn c10l_release(object: Handle);
    fn c10l_last_error_message() -> *const c_char;
    fn c10l_clear_error();
}

/// Takes this thread's pending error.
fn take_error() -> String {
    unsafe {
        let message = CStr::from_ptr(c10l_last_error_message());
        let copy = message.to_string_lossy().into_owned();
        c10l_clear_error();
        copy
    }
}

/// Owns one reference.
struct Tensor(Handle);

impl Drop for Tensor {
    fn drop(&mut self) {
        unsafe { c10l_release(self.0) }
    }
}

impl Tensor {
    /// Every function that makes a tensor gives a new reference, or NULL and an error.
    fn own(result: Option<Handle>) -> Result<Self, String> {
        result.map(Self).ok_or_else(take_error)
    }

    fn from_rows<const COLUMNS: usize>(rows: &[[f32; COLUMNS]]) -> Result<Self, String> {
        let (data, sizes) = (rows.as_ptr().cast(), [rows.len() as i64, COLUMNS as i64]);
        Self::own(unsafe { c10l_tensor_from_data(data, sizes.as_ptr(), 2, FLOAT32) })
    }

    fn t(&self) -> Result<Self, String> {
        Self::own(unsafe { c10l_t(self.0) })
    }

    fn matmul(&self, other: &Self) -> Result<Self, String> {
        Self::own(unsafe { c10l_matmul(self.0, other.0) })
    }

    fn sum(&self) -> Result<Self, String> {
        Self::own(unsafe { c10l_sum(self.0) })
    }

    fn item(&self) -> Result<f64, String> {
        let mut value = 0.0;
        match unsafe { c10l_item_double(self.0, &mut value) } {
            OK => Ok(value),
            _ => Err(take_error()),
        }
    }
}

fn main() -> Result<(), String> {
    let x = Tensor::from_rows(&[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]])?;
    println!("{}", x.matmul(&x.t()?)?.sum()?.item()?); // 155
    if let Err(message) = x.matmul(&x) {
        println!("{message}");
    }
    Ok(())
}
