package dev.cistern.coordinator.rules;

/** How slots are shared among the workers that may take them. */
public enum Strategy {
  LOAD_AWARE,
  ROUND_ROBIN
}
