<script lang="ts"></script>

<span><img src="/favicon.svg" alt="" width="24" height="24" /> gridwright</span>

<style>
  span {
    display: inline-flex;
    align-items: center;
    gap: 9px;
    font-size: 15px;
    font-weight: 650;
    letter-spacing: -0.015em;
  }
</style>
