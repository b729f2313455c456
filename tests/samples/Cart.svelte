<script>
  export const total = (items) => items.length;
</script>

<p>{total(items)} items</p>
