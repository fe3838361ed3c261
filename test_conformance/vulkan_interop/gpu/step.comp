#version 450

// The same step as relay::kStepKernel.

layout(local_size_x = 64) in;
layout(binding = 0) buffer Shared { uint words[]; };
layout(push_constant) uniform Step { uint round_number; };

void main()
{
    const uint stride = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
    for (uint i = gl_GlobalInvocationID.x; i < words.length(); i += stride)
        words[i] = words[i] * 1664525u + round_number + i;
}
