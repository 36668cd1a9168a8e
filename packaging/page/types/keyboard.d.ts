// The Keyboard API, which only Chromium has.
interface Navigator {
  keyboard?: {
    getLayoutMap(): Promise<ReadonlyMap<string, string>>;
    lock(codes: string[]): Promise<void>;
  };
}
