//! Chooses between the plain and the AVX2 code paths at run time.
#![allow(unsafe_code)]

/// An instruction set that this processor is known to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Isa {
    // Private, so that only `detect` can set it: the SIMD modules rely on that.
    avx2: bool,
}

impl Isa {
    /// Runs anywhere.
    pub const PLAIN: Self = Self { avx2: false };

    /// The fastest path here. `STONELINE_PLAIN=1` forces the plain one.
    pub fn detect() -> Self {
        if std::env::var_os("STONELINE_PLAIN").is_some_and(|value| value == "1") {
            return Self::PLAIN;
        }
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
            && is_x86_feature_detected!("lzcnt")
        {
            return Self { avx2: true };
        }
        Self::PLAIN
    }

    /// Whether AVX2, BMI1, BMI2, POPCNT and LZCNT are all present.
    #[inline(always)]
    pub fn has_avx2(self) -> bool {
        self.avx2
    }

    #[cfg(feature = "cli")]
    pub fn name(self) -> &'static str {
        if self.has_avx2() { "avx2" } else { "plain" }
    }

    /// Runs `work`, compiled for this instruction set as far as it is inlined.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt,lzcnt")]
            fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            // SAFETY: `avx2` is set only after `detect` has seen each of these features.
            return unsafe { with_avx2(work) };
        }
        work()
    }
}
