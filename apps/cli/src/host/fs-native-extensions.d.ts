declare module "fs-native-extensions" {
  /** Takes an exclusive kernel lock on the open file, if it is free. */
  export function tryLock(fd: number): boolean;
}
