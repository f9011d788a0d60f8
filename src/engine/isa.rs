//! Chooses among the plain, the 128-bit and the AVX2 code paths at run time.
#![allow(unsafe_code)]

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Width {
    Plain,
    V128,
    Avx2,
}

const NAMES: [(&str, Width); 3] = [("plain", Width::Plain), ("v128", Width::V128), ("avx2", Width::Avx2)];

/// An instruction set that this processor is known to have.
// The field is private, so that only `best` can make it AVX2: the SIMD modules rely on that.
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
            return Self(Width::Avx2);
        }
        Self::V128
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
            None => Err(format!("STONELINE_ISA is {name:?}: use plain, v128 or avx2")),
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
        self.0 == Width::Avx2
    }

    #[inline(always)]
    pub fn has_vectors(self) -> bool {
        self.0 != Width::Plain
    }

    #[cfg(feature = "analysis")]
    pub fn name(self) -> &'static str {
        NAMES[self.0 as usize].0
    }

    /// Runs `work`, compiled for this instruction set as far as it is inlined.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2() {
            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt,lzcnt")]
            fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            // SAFETY: the width is AVX2 only after `best` has seen each of these features.
            return unsafe { with_avx2(work) };
        }
        work()
    }
}
