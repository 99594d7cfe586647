//! The one place where the physics uses threads. Work is always cut up in the same way, and only who does each
//! part varies, so results never depend on them.

use rayon::prelude::*;

/// Does `work` on each item, on several threads if it `is_worth_it`.
pub fn each<T: Send>(items: &mut [T], is_worth_it: bool, work: impl Fn(usize, &mut T) + Sync) {
    if is_worth_it && rayon::current_num_threads() > 1 {
        items.par_iter_mut().with_max_len(1).enumerate().for_each(|(index, item)| work(index, item));
    } else {
        items.iter_mut().enumerate().for_each(|(index, item)| work(index, item));
    }
}

/// Moves among the threads first, where calling on the others is far quicker.
pub fn among<R: Send>(is_worth_it: bool, work: impl FnOnce() -> R + Send) -> R {
    if is_worth_it && rayon::current_num_threads() > 1 { rayon::scope(|_| work()) } else { work() }
}
