// What the site's builder puts before the workers' scripts.

declare const VERSION: string;
declare const FILES: string[];
declare const wasm_bindgen: {
  (source: { module_or_path: WebAssembly.Module }): Promise<{ memory: WebAssembly.Memory }>;
  answer(name: string, request: string): string;
};
