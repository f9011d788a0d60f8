//! Chooses the kernels at run time.

/// Runs `$work` with `$kernels` bound to the fastest kernels of `$isa`.
macro_rules! with_kernels {
    ($isa:expr, $kernels:ident => $work:expr) => {
        'done: {
            #[cfg(target_arch = "x86_64")]
            if let Some($kernels) = $crate::renju::eval::avx512::Avx512::new($isa) {
                let result = $isa.run_avx512(
                    #[inline(always)]
                    || $work,
                );
                break 'done result;
            }
            #[cfg(target_arch = "x86_64")]
            if let Some($kernels) = $crate::renju::eval::avx2::Avx2::new($isa) {
                let result = $isa.run(
                    #[inline(always)]
                    || $work,
                );
                break 'done result;
            }
            if $isa.has_vectors() {
                let $kernels = $crate::renju::eval::v128::V128;
                let result = $work;
                break 'done result;
            }
            let $kernels = $crate::renju::eval::plain::Plain;
            $work
        }
    };
}
pub(super) use with_kernels;
