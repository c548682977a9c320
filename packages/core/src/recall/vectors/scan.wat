;; Compares a question with a block of records. records.ts describes their layout.
(module
  ;; 128 KiB: room for one question, one block and its cosines.
  (memory (export "memory") 2 2)

  ;; The question is at address 0, as 16-bit whole numbers. Writes one f64 for each record from $at up to $end.
  ;; An empty record gives 0 / 0, which is NaN.
  (func (export "scan")
    (param $questionBytes i32) (param $questionLength f64) (param $at i32) (param $end i32) (param $out i32)
    (local $q i32) (local $low v128) (local $mask v128) (local $sum v128)
    (local.set $mask (i16x8.splat (i32.const 3)))
    (loop $records
      (local.set $q (i32.const 0))
      (local.set $sum (i32x4.splat (i32.const 0)))
      (loop $groups
        (local.set $low (v128.load offset=64 (local.get $at)))
        ;; Eight times, for eight dimensions each: sum += question · (high << 2 | two bits of low)
        local.get $sum
        (i32x4.add (i32x4.dot_i16x8_s (v128.load offset=0 (local.get $q)) (v128.or
          (i16x8.shl (v128.load8x8_s offset=0 (local.get $at)) (i32.const 2))
          (v128.and (i16x8.shr_u (local.get $low) (i32.const 0)) (local.get $mask)))))
        (i32x4.add (i32x4.dot_i16x8_s (v128.load offset=16 (local.get $q)) (v128.or
          (i16x8.shl (v128.load8x8_s offset=8 (local.get $at)) (i32.const 2))
          (v128.and (i16x8.shr_u (local.get $low) (i32.const 2)) (local.get $mask)))))
        (i32x4.add (i32x4.dot_i16x8_s (v128.load offset=32 (local.get $q)) (v128.or
          (i16x8.shl (v128.load8x8_s offset=16 (local.get $at)) (i32.const 2))
          (v128.and (i16x8.shr_u (local.get $low) (i32.const 4)) (local.get $mask)))))
        (i32x4.add (i32x4.dot_i16x8_s (v128.load offset=48 (local.get $q)) (v128.or
          (i16x8.shl (v128.load8x8_s offset=24 (local.get $at)) (i32.const 2))
          (v128.and (i16x8.shr_u (local.get $low) (i32.const 6)) (local.get $mask)))))
        (i32x4.add (i32x4.dot_i16x8_s (v128.load offset=64 (local.get $q)) (v128.or
          (i16x8.shl (v128.load8x8_s offset=32 (local.get $at)) (i32.const 2))
          (v128.and (i16x8.shr_u (local.get $low) (i32.const 8)) (local.get $mask)))))
        (i32x4.add (i32x4.dot_i16x8_s (v128.load offset=80 (local.get $q)) (v128.or
          (i16x8.shl (v128.load8x8_s offset=40 (local.get $at)) (i32.const 2))
          (v128.and (i16x8.shr_u (local.get $low) (i32.const 10)) (local.get $mask)))))
        (i32x4.add (i32x4.dot_i16x8_s (v128.load offset=96 (local.get $q)) (v128.or
          (i16x8.shl (v128.load8x8_s offset=48 (local.get $at)) (i32.const 2))
          (v128.and (i16x8.shr_u (local.get $low) (i32.const 12)) (local.get $mask)))))
        (i32x4.add (i32x4.dot_i16x8_s (v128.load offset=112 (local.get $q)) (v128.or
          (i16x8.shl (v128.load8x8_s offset=56 (local.get $at)) (i32.const 2))
          (v128.and (i16x8.shr_u (local.get $low) (i32.const 14)) (local.get $mask)))))
        local.set $sum
        (local.set $at (i32.add (local.get $at) (i32.const 80)))
        (local.set $q (i32.add (local.get $q) (i32.const 128)))
        (br_if $groups (i32.lt_u (local.get $q) (local.get $questionBytes))))
      (f64.store (local.get $out) (f64.div
        (f64.convert_i32_s (i32.add
          (i32.add (i32x4.extract_lane 0 (local.get $sum)) (i32x4.extract_lane 1 (local.get $sum)))
          (i32.add (i32x4.extract_lane 2 (local.get $sum)) (i32x4.extract_lane 3 (local.get $sum)))))
        (f64.mul (local.get $questionLength) (f64.sqrt (f64.convert_i32_u (i32.load (local.get $at)))))))
      (local.set $out (i32.add (local.get $out) (i32.const 8)))
      (local.set $at (i32.add (local.get $at) (i32.const 4)))
      (br_if $records (i32.lt_u (local.get $at) (local.get $end))))))
