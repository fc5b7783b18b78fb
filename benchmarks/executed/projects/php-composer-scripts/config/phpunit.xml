<?xml version="1.0"?>
<phpunit bootstrap="../vendor/autoload.php" cacheResult="false">
  <testsuites>
    <testsuite name="unit">
      <directory>../tests</directory>
    </testsuite>
  </testsuites>
</phpunit>
