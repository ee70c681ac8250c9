//! This test has a process to itself, since any other might start rayon's global pool.

use duiker_core::math::rows_to_columns;

#[test]
fn laying_out_results_does_not_start_the_global_pool() {
    let rows = [0.0, 100.0].map(|first| (0..20).map(|x| first + f64::from(x)).collect());
    let columns: Vec<f64> = (0..20)
        .map(f64::from)
        .flat_map(|x| [x, 100.0 + x])
        .collect();
    assert_eq!(rows_to_columns(&rows, 20), columns);
    assert!(rayon::ThreadPoolBuilder::new().build_global().is_ok());
}
