// The entry of each of our kernels, under the name KERNEL. INPUTS lists INPUT(0), INPUT(1) and on.
#define INPUT(i) , source_t src##i
__kernel void KERNEL(target_t dst INPUTS) {
#undef INPUT
#define INPUT(i) src##i,
  const source_t sources[] = {INPUTS};
  work_item(dst, sources);
}
