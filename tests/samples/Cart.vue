<template>
  <button @click="add(item)">{{ total }}</button>
</template>

<script setup lang="ts">
interface Props {
  item: string;
}

// Adds one.
function add(item: string): void {}
</script>
