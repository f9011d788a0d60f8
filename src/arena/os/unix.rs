//! Process groups, and memory from `/proc` where there is one.
#![allow(unsafe_code)]

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdout, Command};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

/// A process and all that it starts.
pub(in crate::arena) struct Family(Pid);

impl Family {
    /// On Linux the process also dies with the calling thread, even if that gets `kill -9`.
    pub fn spawn(command: &mut Command) -> std::io::Result<(Child, Self)> {
        #[cfg(target_os = "linux")]
        // SAFETY: between fork and exec this makes one system call, and neither allocates nor locks.
        unsafe {
            command.pre_exec(|| Ok(rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?));
        }
        let child = command.process_group(0).spawn()?;
        let leader = Pid::from_child(&child);
        Ok((child, Self(leader)))
    }

    /// Must come before the process is waited for, while its number is still its own.
    pub fn kill(&self) {
        // Some may have left the group. One that has ended already is no error.
        self.members()
            .into_iter()
            .filter_map(Pid::from_raw)
            .for_each(|member| _ = kill_process(member, Signal::KILL));
        let _ = kill_process_group(self.0, Signal::KILL);
    }

    /// Whether the first process has ended. It stays to be waited for.
    pub fn has_ended(&self, _child: &mut Child) -> bool {
        use rustix::process::{WaitId, WaitIdOptions, waitid};
        !matches!(
            waitid(
                WaitId::Pid(self.0),
                WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT
            ),
            Ok(None)
        )
    }

    fn members(&self) -> Vec<i32> {
        let (mut members, mut next) = (vec![self.0.as_raw_nonzero().get()], 0);
        while let Some(member) = members.get(next).filter(|_| next < 1000) {
            for task in fs::read_dir(format!("/proc/{member}/task")).into_iter().flatten().flatten() {
                let children = fs::read_to_string(task.path().join("children")).unwrap_or_default();
                members.extend(children.split_whitespace().filter_map(|child| child.parse::<i32>().ok()));
            }
            next += 1;
        }
        members
    }

    /// The sum of the living members' peaks of resident memory, in bytes.
    pub fn peak_memory(&self, _child: &Child) -> Option<u64> {
        let peak = |member: i32| {
            let status = fs::read_to_string(format!("/proc/{member}/status")).ok()?;
            Some(status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<u64>().ok()? << 10)
        };
        self.members().into_iter().filter_map(peak).reduce(|sum, peak| sum + peak)
    }
}

/// Waits up to `patience` for output or its end.
pub(in crate::arena) fn is_readable(output: &ChildStdout, patience: Duration) -> bool {
    let timeout = Timespec::try_from(patience).ok();
    poll(&mut [PollFd::new(output, PollFlags::IN)], timeout.as_ref()).is_ok_and(|ready| ready > 0)
}
