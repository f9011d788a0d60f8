//! What the systems do differently: ending a process with all its children, and measuring them.
//!
//! Each has a `Family`, made by `spawn`, with `kill` and `peak_memory`, and `is_readable`.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub(super) use unix::{Family, is_readable};
#[cfg(windows)]
pub(super) use windows::{Family, is_readable};

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use std::io::Read;
    use std::process::{Command, Stdio};
    use std::time::Duration;

    #[test]
    fn killing_a_family_closes_the_pipe_that_a_grandchild_held() {
        let mut command = Command::new("sh");
        command.args(["-c", "sleep 600 & echo ready; wait"]).stdout(Stdio::piped());
        let (mut child, family) = Family::spawn(&mut command).unwrap();
        let mut output = child.stdout.take().unwrap();
        assert!(is_readable(&output, Duration::from_secs(20)));
        output.read_exact(&mut [0; 6]).unwrap();
        assert!(!is_readable(&output, Duration::from_millis(10)));
        assert_eq!(
            family.peak_memory(&child).is_some_and(|bytes| bytes > 100_000),
            cfg!(target_os = "linux")
        );
        family.kill();
        assert!(is_readable(&output, Duration::from_secs(20)));
        assert_eq!(output.read(&mut [0]).unwrap(), 0);
        assert!(!child.wait().unwrap().success());
    }
}
