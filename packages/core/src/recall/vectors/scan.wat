;; Compares a question with a block of records. records.ts describes their layout.
(module
  ;; 128 KiB: room for one question, one block and its cosines.
  (memory (export "memory") 2 2)

  ;; The question is at address 0, as 16-bit whole numbers. Writes one f64 for each record from $at up to $end.
  ;; An empty record gives 0 / 0, which is NaN.
  (func (export "scan")
    (param $questionBytes i32) (param $questionLength f64) (param $at i32) (param $end i32) (param $out i32)
    (local $q i32) (local $high v128) (local $low v128) (local $lows v128) (local $topBits v128) (local $sum v128)
    (local.set $topBits (i8x16.splat (i32.const 0xc0)))
    ;; Each value is unpacked into the top ten bits of a word, which multiplies it by 64.
    (local.set $questionLength (f64.mul (local.get $questionLength) (f64.const 64)))
    (loop $records
      (local.set $q (i32.const 0))
      (local.set $sum (f32x4.splat (f32.const 0)))
      (loop $groups
        (local.set $lows (v128.load offset=64 (local.get $at)))

        ;; Four times, for 16 dimensions each: pair the high bytes with their low bits, and multiply by the question.
        (local.set $high (v128.load offset=0 (local.get $at)))
        (local.set $low (v128.and (i16x8.shl (local.get $lows) (i32.const 0)) (local.get $topBits)))
        (i32x4.dot_i16x8_s (v128.load offset=0 (local.get $q))
          (i8x16.shuffle 0 16 1 17 2 18 3 19 4 20 5 21 6 22 7 23 (local.get $low) (local.get $high)))
        (i32x4.dot_i16x8_s (v128.load offset=16 (local.get $q))
          (i8x16.shuffle 8 24 9 25 10 26 11 27 12 28 13 29 14 30 15 31 (local.get $low) (local.get $high)))
        i32x4.add

        (local.set $high (v128.load offset=16 (local.get $at)))
        (local.set $low (v128.and (i16x8.shl (local.get $lows) (i32.const 2)) (local.get $topBits)))
        (i32x4.dot_i16x8_s (v128.load offset=32 (local.get $q))
          (i8x16.shuffle 0 16 1 17 2 18 3 19 4 20 5 21 6 22 7 23 (local.get $low) (local.get $high)))
        (i32x4.dot_i16x8_s (v128.load offset=48 (local.get $q))
          (i8x16.shuffle 8 24 9 25 10 26 11 27 12 28 13 29 14 30 15 31 (local.get $low) (local.get $high)))
        i32x4.add
        i32x4.add

        (local.set $high (v128.load offset=32 (local.get $at)))
        (local.set $low (v128.and (i16x8.shl (local.get $lows) (i32.const 4)) (local.get $topBits)))
        (i32x4.dot_i16x8_s (v128.load offset=64 (local.get $q))
          (i8x16.shuffle 0 16 1 17 2 18 3 19 4 20 5 21 6 22 7 23 (local.get $low) (local.get $high)))
        (i32x4.dot_i16x8_s (v128.load offset=80 (local.get $q))
          (i8x16.shuffle 8 24 9 25 10 26 11 27 12 28 13 29 14 30 15 31 (local.get $low) (local.get $high)))
        i32x4.add
        i32x4.add

        (local.set $high (v128.load offset=48 (local.get $at)))
        (local.set $low (v128.and (i16x8.shl (local.get $lows) (i32.const 6)) (local.get $topBits)))
        (i32x4.dot_i16x8_s (v128.load offset=96 (local.get $q))
          (i8x16.shuffle 0 16 1 17 2 18 3 19 4 20 5 21 6 22 7 23 (local.get $low) (local.get $high)))
        (i32x4.dot_i16x8_s (v128.load offset=112 (local.get $q))
          (i8x16.shuffle 8 24 9 25 10 26 11 27 12 28 13 29 14 30 15 31 (local.get $low) (local.get $high)))
        i32x4.add
        i32x4.add

        ;; One group's products fit 32 bits, but a whole record's may not.
        (local.set $sum (f32x4.add (f32x4.convert_i32x4_s) (local.get $sum)))
        (local.set $at (i32.add (local.get $at) (i32.const 80)))
        (local.set $q (i32.add (local.get $q) (i32.const 128)))
        (br_if $groups (i32.lt_u (local.get $q) (local.get $questionBytes))))
      (f64.store (local.get $out) (f64.div
        (f64.promote_f32 (f32.add
          (f32.add (f32x4.extract_lane 0 (local.get $sum)) (f32x4.extract_lane 1 (local.get $sum)))
          (f32.add (f32x4.extract_lane 2 (local.get $sum)) (f32x4.extract_lane 3 (local.get $sum)))))
        (f64.mul (local.get $questionLength) (f64.sqrt (f64.convert_i32_u (i32.load (local.get $at)))))))
      (local.set $out (i32.add (local.get $out) (i32.const 8)))
      (local.set $at (i32.add (local.get $at) (i32.const 4)))
      (br_if $records (i32.lt_u (local.get $at) (local.get $end))))))
