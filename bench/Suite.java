package bench;

/// A group of measurements. A class `NameSuite` in this folder is run by `bench/run name`.
interface Suite {
  void run(Bench bench) throws Exception;
}
