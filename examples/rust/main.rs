//! The sum of the Gram matrix of a 2 by 3 matrix, and a product that fails. Given a .pt2 file, it
//! also runs that program on the matrix. It needs no crate, and links against either library:
//!
//!     rustc --edition 2021 main.rs -C link-args="$(python -m c10lite --libs)"
//!     rustc --edition 2021 main.rs -L PREFIX/lib -C link-arg=-Wl,-rpath,PREFIX/lib

use std::ffi::{CStr, CString};
use std::os::raw::{c_char, c_void};
use std::ptr::NonNull;

const OK: i32 = 0;
const FLOAT32: i32 = 8;

/// A borrowed pointer to any of the library's objects.
type Handle = NonNull<c_void>;

// By its full name, since the Python package has no libc10lite.so.
#[link(name = "libc10lite.so.0", modifiers = "+verbatim")]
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
    fn c10l_program_load(path: *const c_char) -> Option<Handle>;
    fn c10l_session_new(program: Handle) -> Option<Handle>;
    fn c10l_session_run(session: Handle, inputs: *const Handle, count: i64) -> Option<Handle>;
    fn c10l_tensor_list_size(list: Handle) -> i64;
    fn c10l_tensor_list_get(list: Handle, index: i64) -> Option<Handle>;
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
struct Object(Handle);

impl Drop for Object {
    fn drop(&mut self) {
        unsafe { c10l_release(self.0) }
    }
}

/// Every function that makes an object gives a new reference, or NULL and an error.
fn own(result: Option<Handle>) -> Result<Object, String> {
    result.map(Object).ok_or_else(take_error)
}

struct Tensor(Object);

impl Tensor {
    fn own(result: Option<Handle>) -> Result<Self, String> {
        own(result).map(Self)
    }

    fn handle(&self) -> Handle {
        self.0 .0
    }

    fn from_rows<const COLUMNS: usize>(rows: &[[f32; COLUMNS]]) -> Result<Self, String> {
        let (data, sizes) = (rows.as_ptr().cast(), [rows.len() as i64, COLUMNS as i64]);
        Self::own(unsafe { c10l_tensor_from_data(data, sizes.as_ptr(), 2, FLOAT32) })
    }

    fn t(&self) -> Result<Self, String> {
        Self::own(unsafe { c10l_t(self.handle()) })
    }

    fn matmul(&self, other: &Self) -> Result<Self, String> {
        Self::own(unsafe { c10l_matmul(self.handle(), other.handle()) })
    }

    fn sum(&self) -> Result<Self, String> {
        Self::own(unsafe { c10l_sum(self.handle()) })
    }

    fn item(&self) -> Result<f64, String> {
        let mut value = 0.0;
        match unsafe { c10l_item_double(self.handle(), &mut value) } {
            OK => Ok(value),
            _ => Err(take_error()),
        }
    }
}

/// An exported model, with the state that its runs write to.
struct Session(Object);

impl Session {
    fn load(path: &str) -> Result<Self, String> {
        let path = CString::new(path).map_err(|error| error.to_string())?;
        let program = own(unsafe { c10l_program_load(path.as_ptr()) })?;
        own(unsafe { c10l_session_new(program.0) }).map(Self) // it keeps the program alive
    }

    fn run(&mut self, inputs: &[&Tensor]) -> Result<Vec<Tensor>, String> {
        let handles: Vec<Handle> = inputs.iter().map(|input| input.handle()).collect();
        let count = handles.len() as i64;
        let outputs = own(unsafe { c10l_session_run(self.0 .0, handles.as_ptr(), count) })?;
        (0..unsafe { c10l_tensor_list_size(outputs.0) })
            .map(|index| Tensor::own(unsafe { c10l_tensor_list_get(outputs.0, index) }))
            .collect()
    }
}

fn main() -> Result<(), String> {
    let x = Tensor::from_rows(&[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]])?;
    println!("{}", x.matmul(&x.t()?)?.sum()?.item()?); // 155
    if let Err(message) = x.matmul(&x) {
        println!("{message}");
    }
    if let Some(path) = std::env::args().nth(1) {
        for output in Session::load(&path)?.run(&[&x])? {
            println!("an output sums to {}", output.sum()?.item()?);
        }
    }
    Ok(())
}
