//! Chooses among the plain, the 128-bit, the AVX2 and the AVX-512 code paths at run time.
#![allow(unsafe_code)]

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Width {
    Plain,
    V128,
    Avx2,
    Avx512,
}

const NAMES: [(&str, Width); 4] =
    [("plain", Width::Plain), ("v128", Width::V128), ("avx2", Width::Avx2), ("avx512", Width::Avx512)];

/// An instruction set that this processor is known to have.
// The field is private, so that only `best` can make it AVX2 or wider: the SIMD modules rely on that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Isa(Width);

impl Isa {
    /// Runs anywhere.
    pub const PLAIN: Self = Self(Width::Plain);
    /// Runs anywhere too, as SSE2, NEON or WebAssembly's vectors where the target has them.
    pub const V128: Self = Self(Width::V128);

    fn best() -> Self {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
            && is_x86_feature_detected!("lzcnt")
        {
            // The first processors with AVX-512 slow their clocks for it. They lack VBMI2.
            let is_wide = is_x86_feature_detected!("avx512f")
                && is_x86_feature_detected!("avx512bw")
                && is_x86_feature_detected!("avx512vl")
                && is_x86_feature_detected!("avx512vnni")
                && is_x86_feature_detected!("avx512vbmi2");
            return Self(if is_wide { Width::Avx512 } else { Width::Avx2 });
        }
        Self::V128
    }

    /// Every one that this processor has, the plain one first.
    #[cfg(test)]
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        NAMES.into_iter().map(|known| Self(known.1)).filter(|&isa| isa <= Self::best())
    }

    /// The path that `STONELINE_ISA` names, or else the fastest one here.
    pub fn chosen() -> Result<Self, String> {
        let name = std::env::var_os("STONELINE_ISA").unwrap_or_default().to_ascii_lowercase();
        if name.is_empty() {
            return Ok(Self::best());
        }
        match NAMES.into_iter().find(|known| name == known.0) {
            Some((_, width)) if width <= Self::best().0 => Ok(Self(width)),
            Some((name, _)) => Err(format!("STONELINE_ISA is {name}, which this processor lacks")),
            None => Err(format!("STONELINE_ISA is {name:?}: use plain, v128, avx2 or avx512")),
        }
    }

    /// As [`Self::chosen`], with the fastest path for a bad name. The programs refuse one as they start.
    pub fn detect() -> Self {
        Self::chosen().unwrap_or_else(|_| Self::best())
    }

    /// Whether AVX2, BMI1, BMI2, POPCNT and LZCNT are all present.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub fn has_avx2(self) -> bool {
        self.0 >= Width::Avx2
    }

    /// Whether AVX-512 with BW, VL, VNNI and VBMI2 is present as well.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub fn has_avx512(self) -> bool {
        self.0 == Width::Avx512
    }

    #[inline(always)]
    pub fn has_vectors(self) -> bool {
        self.0 != Width::Plain
    }

    #[cfg(feature = "analysis")]
    pub fn name(self) -> &'static str {
        NAMES[self.0 as usize].0
    }

    /// Runs `work`, compiled for AVX2 if that is present, as far as it is inlined.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2() {
            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt,lzcnt")]
            fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            // SAFETY: the width is AVX2 or more only after `best` has seen each of these features.
            return unsafe { with_avx2(work) };
        }
        work()
    }

    /// As [`Self::run`], for AVX-512, which must be present.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub fn run_avx512<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(
            enable = "avx2,bmi1,bmi2,popcnt,lzcnt,avx512f,avx512bw,avx512vl,avx512vnni,avx512vbmi2"
        )]
        fn with_avx512<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        assert!(self.has_avx512());
        // SAFETY: the width is AVX-512 only after `best` has seen each of these features.
        unsafe { with_avx512(work) }
    }
}
