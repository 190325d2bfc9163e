package dev.cistern.worker.tenancy;

/** The order in which writers get memory on a congested worker. */
public enum Rank {
  /** Its tenant weighs less than half as much as the heaviest. */
  LIGHT_TENANT,
  /** Its tenant is heavy, but it weighs less than half as much as that tenant's heaviest. */
  LIGHT_APPLICATION,
  HEAVY
}
