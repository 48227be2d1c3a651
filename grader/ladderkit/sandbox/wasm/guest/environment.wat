;; componentize-py starts Python with an environment of its own, so that each build would draw
;; another hash seed. It links this in as an extension module, and that runs before Python starts.
(module
  (@dylink.0 (mem-info (memory 64 0)) (needed "libc.so"))
  (import "env" "memory" (memory 0))
  (import "env" "__memory_base" (global $text i32))
  (import "env" "putenv" (func $putenv (param i32) (result i32)))
  (data (global.get $text) "PYTHONHASHSEED=0\00" "PYTHONDONTWRITEBYTECODE=1\00")
  (func (export "__wasm_call_ctors")
    (drop (call $putenv (global.get $text)))
    (drop (call $putenv (i32.add (global.get $text) (i32.const 17))))))
